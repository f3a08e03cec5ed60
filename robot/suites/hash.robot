*** Settings ***
Documentation       A hash function gives the right answers.

Library             pqpico.keywords.Keywords


*** Test Cases ***
Hashing Gives The Published Digests
    ${calls}=    Run Cases    published
    Answers Should Be Right    ${calls}

Seeded Random Cases Agree With An Independent Oracle
    ${calls}=    Run Cases    seeded
    Answers Should Be Right    ${calls}
