"""Prints the C# types of what a program gives to the library, from the schema `inputs`."""

import json
from html import escape
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

SCHEMA = Path(__file__).resolve().parents[2] / "crates/fieldcraft/schema/inputs.json"
TYPES: dict[str, Schema] = json.loads(SCHEMA.read_text(encoding="utf-8"))["definitions"]
ROOTS = ["Rules", "Skills", "Instruction", "Orders", "Opening", "Question", "Edit"]
HAND_WRITTEN = {"Point": "Point", "Cell": "Cell", "Rect": "Area"}
SCALARS = {"integer": "int", "number": "double", "boolean": "bool", "string": "string"}
LARGEST_INT = 2**31 - 1
KEYWORDS = {"class"}

wanted = list(ROOTS)


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def camel(name: str) -> str:
    return "@" * (name in KEYWORDS) + name[0] + pascal(name)[1:]


def summary(schema: Schema, indent: str) -> str:
    text = " ".join(escape(schema.get("description", ""), quote=False).split())
    return f"{indent}/// <summary>{text}</summary>\n" if text else ""


def unwrapped(schema: Schema) -> tuple[Schema, bool]:
    """`schema` without its wrappers, and whether it may be null."""
    if options := schema.get("allOf") or schema.get("anyOf"):
        return unwrapped(options[0])[0], len(options) > 1
    if isinstance(schema.get("type"), list):
        return schema | {"type": schema["type"][0]}, True
    return schema, False


def words(schema: Schema) -> list[tuple[str, Schema]]:
    """The variants that hold nothing."""
    options = schema.get("oneOf", [schema])
    return [(word, it) for it in options for word in it.get("enum", [it["const"]] if "const" in it else [])]


def is_enum(schema: Schema) -> bool:
    return bool(words(schema)) and all(option["type"] == "string" for option in schema.get("oneOf", []))


def type_of(schema: Schema, lists: str) -> tuple[str, bool]:
    """Its C# type, and whether that is a value type."""
    schema = unwrapped(schema)[0]
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if name in HAND_WRITTEN:
            return HAND_WRITTEN[name], True
        if TYPES[name].get("type") == "integer":
            return type_of(TYPES[name], lists)
        wanted.extend({name} - set(wanted))
        return name, is_enum(TYPES[name])
    if schema["type"] == "object":
        return f"Dictionary<string, {type_of(schema['additionalProperties'], lists)[0]}>", False
    if isinstance(schema.get("items"), list):
        return f"({', '.join(type_of(item, lists)[0] for item in schema['items'])})", True
    if schema["type"] == "array":
        return f"{lists}<{type_of(schema['items'], lists)[0]}>", False
    return "ulong" if schema.get("format") == "uint64" else SCALARS[schema["type"]], schema["type"] != "string"


def property_of(name: str, schema: Schema, is_required: bool) -> str:
    (kind, is_value), default = type_of(schema, "List"), schema.get("default")
    is_named = kind in TYPES and kind not in HAND_WRITTEN
    start = ""
    if unwrapped(schema)[1] or (is_named and not (is_required and is_value)):
        kind += "?"
    elif not is_value:
        start = ' = "";' if kind == "string" else " = new();"
    elif default:
        start = f" = {json.dumps(min(default, LARGEST_INT))};"
    return f"{summary(schema, ' ' * 8)}        public {kind} {pascal(name)} {{ get; set; }}{start}\n"


def record(name: str, schema: Schema) -> str:
    fields = {field: it for field, it in schema["properties"].items() if not field.startswith("$")}
    members = [property_of(field, it, field in schema.get("required", [])) for field, it in fields.items()]
    pairs = ", ".join(f'("{field}", {pascal(field)})' for field in fields)
    members.append(f"        object IJson.Value => Json.Fields({pairs});\n")
    return f"    public sealed class {name} : IJson\n    {{\n" + "\n".join(members) + "    }\n"


def factory(name: str, option: Schema) -> str:
    """The method that makes a variant with data, which is tagged by its `do` or wrapped in its name."""
    tag = option["properties"].get("do", {}).get("const")
    variant, inner = (tag, option) if tag else next(iter(option["properties"].items()))
    if "properties" in inner:
        fields = {field: it for field, it in inner["properties"].items() if field != "do"}
        required = [field for field in inner.get("required", []) if field != "do"]
        optional = [field for field in fields if field not in required]
        parameters = [f"{type_of(fields[it], 'IEnumerable')[0]} {camel(it)}" for it in required]
        parameters += [f"{type_of(fields[it], 'IEnumerable')[0]}? {camel(it)} = null" for it in optional]
        pairs = [f'("do", "{tag}")'] * bool(tag) + [f'("{field}", {camel(field)})' for field in fields]
        value = f"Json.Fields({', '.join(pairs)})"
    else:
        parameters, value = [f"{type_of(inner, 'IEnumerable')[0]} value"], "value"
    value = value if tag else f'Json.Fields(("{variant}", {value}))'
    return f"        public static {name} {pascal(variant)}({', '.join(parameters)}) => new({value});\n"


def choice(name: str, schema: Schema) -> str:
    if is_enum(schema):
        members = [f"{summary(it, ' ' * 8)}        {pascal(word)},\n" for word, it in words(schema)]
        return f"    public enum {name}\n    {{\n{''.join(members)}    }}\n"
    members = [f"        private readonly object json;\n\n        private {name}(object json) => this.json = json;\n"]
    for word, it in words(schema):
        members.append(f'{summary(it, " " * 8)}        public static {name} {pascal(word)} => new("{word}");\n')
    members += [summary(it, " " * 8) + factory(name, it) for it in schema["oneOf"] if it["type"] == "object"]
    members.append("        object IJson.Value => json;\n")
    return f"    public sealed class {name} : IJson\n    {{\n" + "\n".join(members) + "    }\n"


def main() -> None:
    print("// <auto-generated>By tools/schema/update.sh, from the Rust types.</auto-generated>")
    print("#nullable enable\nusing System.Collections.Generic;\n\nnamespace Fieldcraft\n{")
    # The list grows as types are met.
    made = [summary(TYPES[it], "    ") + (record if "properties" in TYPES[it] else choice)(it, TYPES[it]) for it in wanted]
    print("\n".join(made) + "}")


if __name__ == "__main__":
    main()
