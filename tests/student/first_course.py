"""A week-3 homework in one notebook: variables, two scripts, a change in place, a class and a dialogue."""

import json

from tests.files import write_files
from tests.small_course import cell, notebook

ACCOUNT = """class Account:
    def __init__(self, balance=0):
        self.balance = balance
        self.history = []

    def deposit(self, amount):
        if amount <= 0:
            raise ValueError("too little")
        self.balance += amount
        self.history.append(amount)
"""
ANSWERS = {
    "price": "price = 3 * base",
    "swap": "spare = left\nleft = right\nright = spare",
    "add": 'first = int(input("First? "))\ntotal = first + int(input("Second? "))\nprint("That makes", total)',
    "greet": 'name = input("Name? ")\nprint("Hello", name, price)',
    "grow": "def grow(numbers):\n    numbers.append(len(numbers))\n",
    "account": ACCOUNT,
    "atm": 'account = Account(10)\naccount.deposit(int(input("Pay in: ")))\ngrow(account.history)\n'
    "print(account.balance, account.history)",
}
CHECKS = {
    "price": 'expect("price", 12)',
    "swap": 'expect("left, right", ["b", "a"])',
    "add": 'expect("total", 5, answers=["2", "3"])\n    assert "9" in play(["4", "5"]).printed',
    "greet": 'assert "Ada 12" in play(["Ada"]).printed',
    "grow": 'expect("numbers = [7]\\ngrow(numbers)\\nnumbers", [7, 1])\n    expect("grow(sample)\\nsample", [5, 1])',
    "account": 'expect("Account(4).balance", 4)',
    "deposit": 'expect("a = Account(1)\\na.deposit(2)\\na.balance", 3)\n'
    '    expect_refusal("Account(1).deposit(1)", "Account(1).deposit(0)")',
    "atm": 'assert "15 [5, 1]" in play(["5"]).printed',
}
LESSON = 'base, left, right, sample = 4, "a", "b", [5]'
SETUP = "from highcard_bank import *"
ITEMS = {
    "price": 'kind = "script"',
    "swap": 'kind = "script"',
    "add": 'kind = "script"',
    "greet": 'kind = "script"\nuses = ["price"]',
    "grow": "",
    "account": 'functions = ["Account.__init__"]',
    "deposit": 'functions = ["Account.deposit"]\nuses = ["account"]',
    "atm": 'kind = "script"\nuses = ["grow", "account", "deposit"]',
}


def check_text(item):
    return f'with check("{item}: works"):\n    {CHECKS[item]}'


def course(folder, items=ITEMS):
    cells = [cell(SETUP), cell(LESSON)]
    for item in CHECKS:
        if item in ANSWERS:
            cells += [cell(f"Write {item}.", "markdown"), cell(ANSWERS[item], id=f"{item}-answer", answer=True)]
        cells.append(cell(check_text(item), id=f"{item}-test", points=1))
    rubric = "".join(f'[items.{item}]\npoints = 1\nnotebook = "bank"\n{more}\n' for item, more in items.items())
    files = {f"solutions/bank/{item}.py": ANSWERS[item] for item in ("swap", "add", "greet", "atm")}
    files["solutions/bank/price.py"] = "price = 12"
    files["solutions/bank/bank.py"] = f"{ACCOUNT}\n{ANSWERS['grow']}"
    files["assignments/bank/rubric.toml"] = f"[deductions]\nstyle = 0\n{rubric}"
    source = json.loads(notebook(*cells))
    source["nbformat_minor"] = 5
    for number, each in enumerate(source["cells"]):
        each["id"] = each["metadata"].get("nbgrader", {}).get("grade_id", f"cell{number}")
    return write_files(folder, files | {"assignments/bank/bank.ipynb": json.dumps(source)})


def answered(release, change=lambda cells: cells, **answers):
    """The released notebook with the right answers, but for these. None leaves one untouched."""
    book = json.loads((release / "bank.ipynb").read_bytes())
    for each in book["cells"]:
        item = each["metadata"].get("nbgrader", {}).get("grade_id", "").removesuffix("-answer")
        if text := (ANSWERS | answers).get(item):
            each["source"] = text
    return json.dumps(book | {"cells": change(book["cells"])})
