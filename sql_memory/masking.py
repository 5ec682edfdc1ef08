"""Finds credentials in text, and replaces them before the text is stored.

Only shapes that say "secret" by themselves are masked. Long random strings are not, since commit hashes and ids are
among the things that people most want to find again. Every pattern takes time linear in the text.
"""

import re

MASK = "[masked]"

# A key that was cut off is masked for as long as its lines look like a key's.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----).){0,20000}-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----|(?:(?:\s|\\[nr])+[\w+/=]{16,})*)",
    re.DOTALL,
)
_TOKENS = {
    "sk-": r"sk-(?=[\w-]{0,200}[A-Z\d])[\w-]{20,}",
    "k_live_": r"[sr]k_live_\w{16,}",
    "k_test_": r"[sr]k_test_\w{16,}",
    "whsec_": r"whsec_\w{20,}",
    "gh": r"gh[pousr]_\w{20,}",
    "github_pat_": r"github_pat_\w{20,}",
    "glpat-": r"glpat-[\w-]{16,}",
    "xox": r"xox[abeprs]-[\w-]{10,}",
    "xapp-": r"xapp-\d-[\w-]{10,}",
    "hooks.slack.com": r"hooks\.slack\.com/services/[\w/]{20,}",
    "AKIA": r"AKIA[A-Z0-9]{16}\b",
    "ASIA": r"ASIA[A-Z0-9]{16}\b",
    "AIza": r"AIza[\w-]{30,}",
    "ya29.": r"ya29\.[\w.-]{20,}",
    "GOCSPX-": r"GOCSPX-[\w-]{20,}",
    "hf_": r"hf_[A-Za-z0-9]{30,}",
    "gsk_": r"gsk_[A-Za-z0-9]{30,}",
    "xai-": r"xai-[A-Za-z0-9]{30,}",
    "npm_": r"npm_[A-Za-z0-9]{30,}",
    "pypi-": r"pypi-AgE[\w-]{30,}",
    "SG.": r"SG\.[\w-]{16,}\.[\w-]{16,}",
    ":AA": r"\d{8,10}:AA[\w-]{30,}",
    "eyJ": r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
}
# In a quoted string, a word may also follow an escape such as \n.
_WORD_START = r"(?:(?<![\w-])|(?<=\\[nrt]))"
# A search for a plain string is far quicker than any pattern, and most text has none of them.
_TOKEN_PATTERNS = [(sign, re.compile(_WORD_START + pattern, re.ASCII)) for sign, pattern in _TOKENS.items()]
# Those that can match without an underscore, which prose seldom has.
_IN_PROSE = [(sign, pattern) for sign, pattern in _TOKEN_PATTERNS if "_" not in pattern.pattern]

_URL_PASSWORD = re.compile(r"(://[^\s:/@]{0,200}:)(?!\d{1,5}[/?#])[^\s/]{1,500}(?=@[\w\[])")
_AUTHORIZATION = re.compile(
    r"(authorization[\"']?\s{0,3}[:=]\s{0,3}[\"']?(?:bearer|basic|token) "
    r"|\bbearer (?=[\w.~+/-]{0,200}\d))[\w.~+/=-]{8,}",
    re.IGNORECASE,
)

# What may close a name in code or Markdown, as in config["password"] and **Password**.
_NAME_END = r"(?:\\?[\"'`])?[\]*]{0,2}"
# Each starts with plain text, which is found quickly. Together they match wherever a name can show a secret.
_SIGNS = [
    (sign, re.compile(rf"{sign}\w{{0,30}}{_NAME_END}(?:[ \t]{{0,20}}[:=>]| is)"))
    for sign in ("pass", "pwd", "secret", "token", "key", "credential")
]
_FLAG = re.compile("--[a-z_]")
_NAME = (
    r"password|passwd|passphrase|(?<=[_-])pass|pwd|secret|token|credentials?|(?<=[?&])sig"
    r"|(?:api|access|account|auth|encryption|license|master|private|secret|signing|subscription)[ _-]?key|(?-i:_KEY)"
)
_QUOTED = r"""\"[^"\n]{1,500}"|'[^'\n]{1,500}'|\{[^}\s]{1,500}\}(?=;|$)"""
_YAML_BLOCK = r"[|>][+-]?\r?\n(?P<indent>[ \t]{1,40})[^\r\n]{1,2000}(?:\r?\n(?P=indent)[^\r\n]{1,2000}){0,100}"
# A separator is part of the value unless another name, or nothing, follows it.
_BARE = r"""[^\s"'`;,&](?:[^\s"'`;,&]|[;,&](?=[^\s"'`;,&])(?![\w .\[\]-]{1,40}[=:]|[\w,]{1,40}\))){0,2000}"""
_STRING_START = r"[bruf]{0,2}(?=[\"'])"
_SIGN = (
    rf": ?[\w&|\[\].]{{1,20}}(?: \| \w{{1,9}})? = {_STRING_START}"
    rf"|{_NAME_END}(?:[ \t]{{0,20}}(?::=|=>|=(?!=)|:(?!:)(?:\*\*(?= ))?)[ \t]{{0,20}}| is:? )(?:`|{_STRING_START})?| "
)
_ASSIGNMENT = re.compile(
    rf"(?P<name>{_NAME})(?:_[a-z0-9]{{1,20}})?(?P<sign>{_SIGN})(?P<value>{_QUOTED}|{_YAML_BLOCK}|{_BARE})",
    re.IGNORECASE,
)
_ENDS_WITH_NAME = re.compile(rf"(?:{_NAME})$", re.IGNORECASE)
_ELEMENT = re.compile(rf"(<(\w{{0,30}}?(?:{_NAME}))>)(?![$\[{{%])[^<\s]{{4,500}}(?=</\2>)", re.IGNORECASE)
_HARMLESS_SUFFIX = re.compile(
    r"_(?:count|limit|budget|length|len|size|type|name|id|ids|file|path|dir|url|uri|env|hash|field|usage|ttl|expiry)\W",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"\$\{?[A-Za-z_]+\}?$|\$\(|<.*>$|\{\{|%\w*%?$|\*+$|\.\.\.|\[masked\]")
_CODE = re.compile(
    r"(?:none|null|nil|true|false|undefined|str|string|int|bytes|await|new)\W*$|[a-z_.]+[(\[]", re.IGNORECASE
)
_WORDS = re.compile(r"[A-Za-z][a-z]*(?:[._-][a-z]+)*[.!?:)\]}]*$|[^\x00-\x7f]")
_VARIABLE = re.compile(r"[A-Z]+(?:_[A-Z]+)+$|\$?\{[\w.]+\}")
_SHORTEST_TOKEN = 6


def mask_secrets(text: str) -> str:
    """The text with API keys, tokens, private keys, and passwords in URLs and assignments replaced by `MASK`."""
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(MASK, text)
    for sign, pattern in _TOKEN_PATTERNS if "_" in text else _IN_PROSE:
        if sign in text:
            text = pattern.sub(MASK, text)
    if "://" in text and "@" in text:
        text = _URL_PASSWORD.sub(rf"\1{MASK}", text)
    lowered = text.lower()
    if "authorization" in lowered or "bearer " in lowered:
        text = _AUTHORIZATION.sub(rf"\1{MASK}", text)
    for sign, assigned in _SIGNS:
        if sign in lowered and (assigned.search(lowered) or _FLAG.search(lowered)):
            return _mask_assignments(_ELEMENT.sub(rf"\1{MASK}", text) if "</" in text else text)
    return _mask_assignments(text) if "sig=" in lowered else text


def mask_value(name: str, value: str) -> str:
    """`MASK` if the value is one word and its name, such as a memory's key, says that it is a secret."""
    found, words = _ENDS_WITH_NAME.search(name.strip()), value.split(maxsplit=1)
    if not found or len(words) != 1 or len(words[0]) < _SHORTEST_TOKEN or _PLACEHOLDER.match(words[0]):
        return value
    # A favourite token may be a plain word, and a boarding pass is no password.
    is_password = found[0].lower().startswith(("passw", "passp"))
    return MASK if is_password or not (found[0].lower() == "pass" or _WORDS.match(words[0])) else value


def _mask_assignments(text: str) -> str:
    kept = []
    done = position = 0
    while found := _ASSIGNMENT.search(text, position):
        if not _is_secret(found):
            # What looked like a value may be the next name.
            position = found.end("name")
            continue
        quoted = found["value"][0] in "\"'"
        kept += [text[done : found.start("value") + quoted], MASK]
        done = position = found.end("value") - quoted
    return "".join([*kept, text[done:]])


def _is_secret(found: re.Match[str]) -> bool:
    name, sign, value = found["name"].lower(), found["sign"], found["value"]
    is_quoted = value[0] in "\"'"
    bare = value[1:-1] if is_quoted else value
    if _PLACEHOLDER.match(bare) or _HARMLESS_SUFFIX.match(found.string, found.end("name")):
        return False
    if sign.endswith(("`", "f")) and _VARIABLE.match(bare):
        return False
    is_password = name.startswith(("pass", "pwd"))
    before = found.string[max(found.start() - 2, 0) : found.start()]
    if len(bare) < _SHORTEST_TOKEN and not is_password:
        return False
    if sign == " " and before != "--":
        return False
    if is_quoted:
        return " is" not in sign or is_password or not _WORDS.match(bare.replace(" ", ""))
    if _CODE.match(bare) or "]" in sign or (name == "pwd" and bare.startswith(("/", "~"))):
        return False
    ends_line = found.string[found.end() : found.end() + 1] in "\r\n" and bare[-1].isalnum()
    if sign[0] in "`*" or "**" in sign:
        # Markdown sets off a name in order to explain it, as often as to give its value.
        return not _WORDS.match(bare.lstrip("(")) or (is_password and ends_line)
    # After a bare equals sign, or as a setting's whole value, even a plain word is the secret. In prose it is not.
    is_setting = sign == "=" or before == "--" or found["name"].isupper()
    if is_setting and " is" not in sign:
        return bare.lower().rstrip(")") != name
    return (is_password and ":" in sign and ends_line) or not _WORDS.match(bare)
