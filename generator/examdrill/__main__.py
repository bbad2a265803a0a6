from examdrill.cli import main

main(prog_name="examdrill")
