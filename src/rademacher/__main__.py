from rademacher._cli import main

main()
