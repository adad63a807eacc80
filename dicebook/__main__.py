from dicebook.cli import main

main()
