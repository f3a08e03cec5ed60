*** Settings ***
Documentation       A Diffie-Hellman key agreement gives the right answers.

Library             pqpico.keywords.Keywords


*** Test Cases ***
Derivation Gives The Published Secrets And Rejects Bad Points
    ${calls}=    Run Cases    published    derive
    Answers Should Be Right    ${calls}

Seeded Random Cases Agree With An Independent Oracle
    ${calls}=    Run Cases    seeded
    Answers Should Be Right    ${calls}

A Damaged Public Key Is Rejected
    ${calls}=    Run Cases    damaged    derive
    All Should Be Rejected    ${calls}
