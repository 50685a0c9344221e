from bailli.cli import main

main()
