from skill_lsp.cli.main import run

run()
