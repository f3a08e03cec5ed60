*** Settings ***
Documentation       A scheme with no oracle and no known answers agrees with itself.

Library             pqpico.keywords.Keywords


*** Test Cases ***
Seeded Random Cases Make The Round Trip
    ${calls}=    Run Cases    seeded
    Answers Should Be Right    ${calls}

One Flipped Bit Is Rejected Or Changes The Secret
    ${calls}=    Run Cases    damaged
    Answers Should Be Right    ${calls}
