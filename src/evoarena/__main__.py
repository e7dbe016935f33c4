from evoarena.cli import main

main()
