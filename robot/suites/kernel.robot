*** Settings ***
Documentation       Operations that a family declares for itself give the right answers.

Library             pqpico.keywords.Keywords


*** Test Cases ***
Operations Give The Published Answers
    ${calls}=    Run Cases    published
    Answers Should Be Right    ${calls}

Seeded Random Cases Pass Their Check
    ${calls}=    Run Cases    seeded
    Answers Should Be Right    ${calls}
