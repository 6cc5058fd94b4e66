"""Rewrites a problem whose objects have several types, which unified-planning refuses, to one that means the same.

Each such type gives way to its parent and a predicate. The types must be leaves that only conditions quantify over.
"""

import re
from typing import Any

Tree = list[Any]


def parse(text: str) -> Tree:
    stack: list[Tree] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", re.sub(";.*", "", text.lower())):
        if token == "(":
            stack.append([])
        else:
            item = stack.pop() if token == ")" else token
            stack[-1].append(item)
    return stack[0][0]


def write(tree: Tree | str) -> str:
    return tree if isinstance(tree, str) else f"({' '.join(map(write, tree))})"


def section(tree: Tree, keyword: str) -> Tree:
    return next((item for item in tree if item[0] == keyword), [keyword])


def typed(words: Tree) -> list[tuple[str, str]]:
    """`a b - t` as `[(a, t), (b, t)]`."""
    runs = re.findall(r"(.+?) - (\S+) ?", " ".join(words))
    return [(name, kind) for names, kind in runs for name in names.split()]


def guarded(tree: Tree | str, parents: dict[str, str]) -> Tree | str:
    if isinstance(tree, str):
        return tree
    tree = [guarded(item, parents) for item in tree]
    if tree[:1] not in (["forall"], ["exists"]):
        return tree
    guards = [[f"is-{kind}", name] for name, kind in typed(tree[1]) if kind in parents]
    body = ["imply" if tree[0] == "forall" else "and", ["and", *guards], tree[2]] if guards else tree[2]
    return [tree[0], [parents.get(word, word) for word in tree[1]], body]


def with_single_types(domain_text: str, problem_text: str) -> tuple[str, str]:
    domain, problem = parse(domain_text), parse(problem_text)
    objects = typed(section(problem, ":objects")[1:])
    names = [name for name, _ in objects]
    shared = {kind for name, kind in objects if names.count(name) > 1}
    if not shared:
        return domain_text, problem_text
    parents = {kind: parent for kind, parent in typed(section(domain, ":types")[1:]) if kind in shared}
    section(domain, ":predicates").extend(
        [f"is-{kind}", "?x", "-", parent] for kind, parent in parents.items()
    )
    section(problem, ":init").extend([f"is-{kind}", name] for name, kind in objects if kind in parents)
    single = {name: parents.get(kind, kind) for name, kind in objects}
    section(problem, ":objects")[1:] = [word for name, kind in single.items() for word in (name, "-", kind)]
    return write(guarded(domain, parents)), write(guarded(problem, parents))
