"""Each command's `--help` has examples, and the shells' completions know the commands."""

import re
import subprocess

import pytest

from product import BINARY, commands, run, succeed

COMMANDS = commands()


def test_the_commands_of_the_contract_are_listed() -> None:
    assert {"analyze", "route", "brief", "plan", "validate", "play", "tactics wall"} <= set(COMMANDS)


@pytest.mark.parametrize("command", [name for name in COMMANDS if " " not in name])
def test_help_has_examples_whose_flags_and_values_are_accepted(command: str) -> None:
    examples = re.findall(
        r"fieldcraft (.*?)(?:  | >|\)|$)", succeed(f"{command} --help").split("\nExample")[1], re.MULTILINE
    )
    assert any(example.startswith(command) for example in examples)
    for example in examples:
        # Arguments are read in order, so a fault in the example comes before the help.
        assert run(f"{example} --help").returncode == 0, example


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell", "elvish"])
def test_each_shells_script_names_every_command(shell: str) -> None:
    script = succeed(f"completions {shell}")
    assert all(command.split()[-1] in script for command in COMMANDS)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("tou", "tournament"), ("analyze --cells-", "--cells-per-tile"), ("explain --topic sup", "supervisor")],
)
def test_bash_completes_commands_flags_and_values(typed: str, offered: str) -> None:
    words = ["fieldcraft", *typed.split()]
    script = f"""source <("$0" completions bash)
        COMP_WORDS=({" ".join(words)}) COMP_CWORD={len(words) - 1}
        _fieldcraft fieldcraft {words[-1]} {words[-2]}
        echo "${{COMPREPLY[@]}}" """
    assert subprocess.check_output(["bash", "-c", script, BINARY], text=True).strip() == offered
