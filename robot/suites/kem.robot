*** Settings ***
Documentation       A key-encapsulation mechanism gives the right answers.

Library             pqpico.keywords.Keywords


*** Test Cases ***
Key Generation Gives The Published Keys
    ${calls}=    Run Cases    published    keygen
    Answers Should Be Right    ${calls}

Encapsulation Gives The Published Ciphertexts And Secrets
    ${calls}=    Run Cases    published    encaps
    Answers Should Be Right    ${calls}

Decapsulation Gives The Published Secrets
    ${calls}=    Run Cases    published    decaps
    Answers Should Be Right    ${calls}

The NIST Known Answer Test Has The Published Digest
    ${calls}=    Run Cases    nistkat
    Digest Should Be The Published One    ${calls}

Seeded Random Cases Agree With An Independent Oracle
    ${calls}=    Run Cases    seeded
    Answers Should Be Right    ${calls}

Decapsulation Of A Damaged Ciphertext Returns The Rejection Secret
    ${calls}=    Run Cases    damaged    decaps
    Answers Should Be Right    ${calls}
