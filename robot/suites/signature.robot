*** Settings ***
Documentation       A signature scheme gives the right answers.

Library             pqpico.keywords.Keywords


*** Test Cases ***
Key Generation Gives The Published Keys
    ${calls}=    Run Cases    published    keygen
    Answers Should Be Right    ${calls}

Signing Gives The Published Signatures
    ${calls}=    Run Cases    published    sign
    Answers Should Be Right    ${calls}

Verification Gives The Published Verdicts
    ${calls}=    Run Cases    published    verify
    Answers Should Be Right    ${calls}

The NIST Known Answer Test Has The Published Digest
    ${calls}=    Run Cases    nistkat
    Digest Should Be The Published One    ${calls}

Seeded Random Cases Agree With An Independent Oracle
    ${calls}=    Run Cases    seeded
    Answers Should Be Right    ${calls}

One Flipped Bit In The Signature, Message, Context Or Key Is Rejected
    ${calls}=    Run Cases    damaged    verify
    All Should Be Rejected    ${calls}
