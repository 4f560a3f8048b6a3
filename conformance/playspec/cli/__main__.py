from playspec.cli import main

main()
