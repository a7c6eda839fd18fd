"""Reads what kernel files declare, and checks that each uses nothing else.

A line that starts with //! is a declaration. docs/architecture.md explains them:

    //! needs FILE... [if SETTING | unless SETTING]
    //! settings NAME[:KIND][=DEFAULT]...
    //! arguments NAME[:TYPE]...
    //! template PREFIX
    //! parameters NAME[:KIND]...
    //! names NAME...
    //! includes FILE...
"""

import re
from dataclasses import dataclass, field

SETTING_KINDS = ("number", "type", "array", "arrays", "folds", "count", "file")
ARGUMENT_TYPES = ("index", "unsigned", "i64", "u64", "divisor")

# Every kernel has these, so any file may use them.
FRAME = ("dialect/contract.cl", "dialect/opencl.cl", "dialect/cuda.cl", "parts/frame/call.cl")
# The entry serves whatever came before it, and measure/ is not assembled from declarations.
UNCHECKED = ("parts/frame/entry.cl", "measure/")
# The template that each operator is a part of.
OPERATOR_SCOPE = "parts/trees/folds.cl"


class DeclarationError(Exception):
    pass


@dataclass(frozen=True)
class Need:
    file: str
    condition: str | None = None
    wanted: bool = True


@dataclass(frozen=True)
class Setting:
    kind: str
    default: int | None


@dataclass
class File:
    name: str
    text: str
    needs: list[Need] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)
    parameters: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    prefix: str | None = None

    @property
    def code(self) -> str:
        return re.sub(r"/\*.*?\*/|//[^\n]*", " ", self.text, flags=re.DOTALL)


@dataclass
class Catalogue:
    files: dict[str, File] = field(default_factory=dict)
    settings: dict[str, Setting] = field(default_factory=dict)
    arguments: dict[str, str] = field(default_factory=dict)

    def add(self, name: str, text: str) -> None:
        file = self.files[name] = File(name, text)
        for line in re.findall(r"^//! (.*)", text, flags=re.MULTILINE):
            verb, *words = line.split()
            if verb == "needs" and words[-2:-1] in (["if"], ["unless"]):
                file.needs += [Need(word, words[-1], words[-2] == "if") for word in words[:-2]]
            elif verb == "needs":
                file.needs += map(Need, words)
            elif verb in ("includes", "names"):
                getattr(file, verb).extend(words)
            elif verb == "template":
                (file.prefix,) = words
            elif verb in ("settings", "parameters"):
                getattr(file, verb).extend(self._add_setting(name, word) for word in words)
            elif verb == "arguments":
                file.arguments += [self._add_argument(name, word) for word in words]
            else:
                raise DeclarationError(f"{name}: there is no declaration '{verb}'")

    def _add_setting(self, file: str, word: str) -> str:
        head, _, default = word.partition("=")
        name, _, kind = head.partition(":")
        setting = Setting(kind or "number", int(default) if default else None)
        if setting.kind not in SETTING_KINDS or self.settings.setdefault(name, setting) != setting:
            raise DeclarationError(
                f"{file}: '{word}' has no such kind, or differs from another file's"
            )
        return name

    def _add_argument(self, file: str, word: str) -> str:
        name, _, kind = word.partition(":")
        kind = kind or "index"
        known = kind.removesuffix("[]") in ARGUMENT_TYPES
        if not known or self.arguments.setdefault(name, kind) != kind:
            raise DeclarationError(
                f"{file}: '{word}' has no such type, or differs from another file's"
            )
        return name

    def closure(self, name: str, path: tuple[str, ...] = ()) -> set[str]:
        """The file and all that it can need, under any settings."""
        if name in path:
            raise DeclarationError(f"these need each other: {', '.join(path)}")
        if name not in self.files:
            raise DeclarationError(f"{path[-1]}: there is no file {name}")
        file = self.files[name]
        names = {name, *file.includes}
        return names.union(*(self.closure(need.file, (*path, name)) for need in file.needs))

    def owners(self, file: File) -> list[str]:
        """The file, and the templates that it is a part of."""
        names = [other.name for other in self.files.values() if file.name in other.includes]
        return [
            file.name,
            *names,
            *([OPERATOR_SCOPE] if file.name.startswith("operators/") else []),
        ]

    def scope(self, file: File) -> list[File]:
        """The files whose names this one may use."""
        roots = [*self.owners(file), *FRAME]
        return [self.files[name] for name in set().union(*map(self.closure, roots))]

    def check(self) -> None:
        self._check_parameters()
        self._check_uses()

    def _check_parameters(self) -> None:
        """An instance undefines its parameters, so #if would then read such a setting as 0."""
        settings = {name for file in self.files.values() for name in file.settings}
        for file in self.files.values():
            if both := sorted(settings.intersection(file.parameters)):
                raise DeclarationError(f"{file.name}: the parameter {both[0]} is also a setting")

    def _check_uses(self) -> None:
        definitions = {name: defined_names(file) for name, file in self.files.items()}
        functions = {name for names in definitions.values() for name in names}
        for file in self.files.values():
            if file.name.startswith(UNCHECKED):
                continue
            scope = self.scope(file)
            known = {"SF_THIS"}.union(*(definitions[other.name] for other in scope))
            for other in scope:
                known.update(other.settings, other.arguments)
            for owner in self.owners(file):
                known.update(self.files[owner].parameters)
            used = set(re.findall(r"\bSF_\w+", file.code))
            used |= set(re.findall(r"\bsf_\w+", file.code)) & functions
            used |= set(re.findall(r"\bargs\.(?:THIS\(|\w+##_)?(\w+)", file.code))
            used |= {need.condition for need in file.needs if need.condition}
            if missing := sorted(used - known):
                raise DeclarationError(
                    f"{file.name} uses {', '.join(missing)}, which neither it nor a file that it "
                    "needs declares"
                )


def defined_names(file: File) -> set[str]:
    """Its macros, enumerators and functions, except those whose names are pasted together."""
    code = file.code
    names = set(re.findall(r"^#define (\w+)", code, flags=re.MULTILINE))
    names.update(
        re.findall(r"^(?:FUNCTION |sf_state )[^(\n]*?\b(sf_\w+)\(", code, flags=re.MULTILINE)
    )
    for members in re.findall(r"\benum (?:\w+ )?\{(.*?)\}", code, flags=re.DOTALL):
        names.update(re.findall(r"\w+", members))
    return names
