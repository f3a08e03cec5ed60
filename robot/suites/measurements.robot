*** Settings ***
Documentation       The timed calls, and a second witness for each figure where the target has one.

Library             pqpico.keywords.Keywords


*** Test Cases ***
Every Timed Call Gives The Right Answer
    Time And Check Every Operation

Instructions Are Counted
    ${calls}=    Witnessed Calls
    Instruction Counts Should Fit The Cycles    ${calls}

Painted Stack Agrees With The Lowest Stack Pointer
    ${calls}=    Witnessed Calls
    Painted Stack Should Match The Stack Pointer    ${calls}

The Firmware Counts The Cycles And Cache Misses That Really Passed
    ${calls}=    Witnessed Calls
    Firmware Counters Should Match The Observer    ${calls}
