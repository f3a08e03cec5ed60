from pqpico.cli import main

main()
