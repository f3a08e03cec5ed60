*** Settings ***
Documentation       The target is what the run folder says it is.

Library             pqpico.keywords.Keywords


*** Test Cases ***
The Chip Runs The Stored Image
    Flash Should Hold The Stored Image

The Chip Runs At The Recorded Clock
    Clock Should Be The One Recorded
