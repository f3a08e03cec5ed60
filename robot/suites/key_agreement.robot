*** Settings ***
Documentation       A Diffie-Hellman key agreement gives the right answers.

Library             pqpico.keywords.Keywords


*** Test Cases ***
Derivation Gives The Published Secrets And Rejects Bad Points
    ${calls}=    Run Cases    published
    Answers Should Be Right    ${calls}

Seeded Random Cases Agree With An Independent Oracle
    ${calls}=    Run Cases    seeded
    Answers Should Be Right    ${calls}

A Damaged Public Key Is Rejected Or Gives The Oracle's Secret
    ${calls}=    Run Cases    damaged    derive
    Answers Should Be Right    ${calls}
