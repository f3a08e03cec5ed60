*** Settings ***
Documentation       Public-key encryption gives the right answers.

Library             pqpico.keywords.Keywords


*** Test Cases ***
Decryption Gives The Published Messages And Rejects Bad Padding
    ${calls}=    Run Cases    published    decrypt
    Answers Should Be Right    ${calls}

Seeded Random Cases Agree With An Independent Oracle
    ${calls}=    Run Cases    seeded
    Answers Should Be Right    ${calls}

A Damaged Ciphertext Is Rejected
    ${calls}=    Run Cases    damaged    decrypt
    Answers Should Be Right    ${calls}
