*** Settings ***
Documentation       Authenticated encryption gives the right answers.

Library             pqpico.keywords.Keywords


*** Test Cases ***
Encryption Gives The Published Ciphertexts
    ${calls}=    Run Cases    published    encrypt
    Answers Should Be Right    ${calls}

Decryption Gives The Published Messages And Verdicts
    ${calls}=    Run Cases    published    decrypt
    Answers Should Be Right    ${calls}

Seeded Random Cases Agree With An Independent Oracle
    ${calls}=    Run Cases    seeded
    Answers Should Be Right    ${calls}

One Flipped Bit In The Ciphertext, Associated Data, Nonce Or Key Is Rejected
    ${calls}=    Run Cases    damaged    decrypt
    All Should Be Rejected    ${calls}
