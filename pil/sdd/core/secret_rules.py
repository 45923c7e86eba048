"""What a secret looks like. Each pattern is tried only where one of its keywords starts.

A pattern that fails must do so within a bounded distance, or be unable to start again inside what it read:
that keeps redaction linear.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    name: str
    keywords: str  # lower case, separated by spaces
    pattern: str  # the group `s`, or else the whole match, is the secret
    value: str = ""  # the kind that the secret must also pass for, in `secret_values.is_secret`


# The keyword of each of the TOKENS lies in a run of at least LONG_WORD of these characters.
LONG_WORD, IN_WORD = 20, b"abcdefghijklmnopqrstuvwxyz0123456789_.:=%+-"
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
_RANDOM = (
    r"(?=[\w-]{0,60}?(?:[A-Za-z]\d+[A-Za-z]|[a-z][A-Z]{2}|[A-Za-z0-9]{24}))"  # not words joined by dashes
)


def _token(name: str, keywords: str, pattern: str) -> Rule:
    return Rule(name, keywords, rf"(?a){_START}(?:{pattern})[\w-]*+", "any")


TOKENS = (
    _token("1Password", "ops_eyj", r"ops_eyJ[\w+/=-]{30,}"),
    _token("age", "age-secret-key-", r"AGE-SECRET-KEY-1[A-Z0-9]{50}"),
    _token("Artifactory", "akcp", r"AKCp[A-Za-z0-9]{40}"),
    _token("Atlassian", "atatt", r"ATATT[\w=-]{40,}"),
    _token("AWS", "akia asia abia acca", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b"),
    _token("Databricks", "dapi", r"dapi[a-f0-9]{32}"),
    _token("DigitalOcean", "dop_v1_ doo_v1_ dor_v1_", r"do[por]_v1_[a-f0-9]{40}"),
    _token("Docker", "dckr_", r"dckr_[po]at_[\w-]{20}"),
    _token("Doppler", "dp.", r"dp\.(?:pt|st|sa|ct)\.(?:[\w-]{1,35}\.)?[A-Za-z0-9]{40}"),
    _token("GitHub", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"(?:gh[pousr]|github_pat)_\w{20}"),
    _token("GitLab", "glpat- gldt- glrt- glptt- glcbt-", r"gl(?:pat|dt|rt|ptt|cbt)-[\w-]{20,}(?:\.[\w-]+)*"),
    _token("Google", "aiza gocspx- ya29.", r"AIza[\w-]{30}|GOCSPX-[\w-]{20}|ya29\.(?:c\.)?[\w-]{20}"),
    _token("Grafana", "glsa_ glc_", r"gl(?:sa|c)_[\w+/=]{32,}"),
    _token("Groq, xAI, Perplexity", "gsk_ xai- pplx-", r"(?:gsk_|xai-|pplx-)[A-Za-z0-9]{40}"),
    _token("Hugging Face", "hf_", r"hf_[A-Za-z0-9]{30}"),
    _token("JWT", "eyj", r"eyJ(?<![_-]eyJ)[\w=-]{8,}+\.[\w=-]{2,}+(?:\.[\w-]*+){1,3}(?<!\.)"),
    _token("Linear", "lin_api_", r"lin_api_[A-Za-z0-9]{30}"),
    _token("Mercado Pago", "app_usr-", r"APP_USR-\d{8,20}-\d{6}-[a-f0-9]{32}"),
    _token("Notion", "ntn_ secret_", r"(?:ntn|secret)_[A-Za-z0-9]{40}"),
    _token("npm", "npm_", r"npm_[A-Za-z0-9]{30}"),
    _token("OpenAI, Anthropic", "sk-", rf"sk-{_RANDOM}[\w-]{{20}}"),
    _token("Postman", "pmak-", r"PMAK-[a-f0-9]{24}-[a-f0-9]{30}"),
    _token("PyPI", "pypi-", r"pypi-Ag[\w-]{40}"),
    _token("SendGrid", "sg.", r"SG\.[\w-]{16,32}\.[\w-]{30}"),
    _token("Sentry", "sntrys_ sntryu_", r"sntry[su]_[\w+/=]{40,}"),
    _token("Shopify", "shpat_ shpca_ shppa_ shpss_", r"shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}"),
    _token("Slack", "xox xapp-", r"(?:xox[abeoprs]|xapp)-\d[\w-]{14}"),
    _token("Square", "sq0", r"sq0(?:atp|csp)-[\w-]{22}"),
    _token("Stripe", "sk_ rk_ whsec_", r"(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z0-9]{16}"),
    _token("Supabase", "sbp_ sb_secret_", r"sbp_[a-f0-9]{40}|sb_secret_[\w-]{20}"),
    _token("Twilio", "sk", r"SK[a-f0-9]{32}"),
    _token("Vault", "hvs. hvb.", r"hv[sb]\.[\w-]{24}"),
    Rule("Telegram", ":aa", r"(?<=\d{8}):(?P<s>AA[\w-]{30,}+)"),
    Rule("signed URL", "sig= signature=", r"(?<=[?&;-])(?i:sig|signature)=(?P<s>[\w%+/=-]{16,}+)", "token"),
    Rule("key in a URL", "key=", r"(?<=[?&])key=(?P<s>[\w%+/=-]{16,}+)", "random"),
)

_KEY = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_GAP = r"""(?:[\s>"',#-]|\\[nr]){0,80}+"""  # between a key's lines in a quote, a string or a diff
_FLAG_VALUE = r"""["']?(?P<s>(?<=")[^"\n]{1,200}+(?=")|(?<=')[^'\n]{1,200}+(?=')|[^\s"'`]++)"""
_ARGUMENTS = r"[^\n|;&`]{0,200}? "

CONTEXTS = (
    Rule(
        "private key",
        "-----begin",
        rf"-----BEGIN {_KEY}(?:(?:[^`-]|-(?!----(?:BEGIN|END)))*+-----END {_KEY}"
        rf"|(?:{_GAP}(?:[A-Za-z0-9+/=]{{20,}}+|(?:Proc-Type|DEK-Info|Version): [^\n]{{1,80}}))++)",
    ),
    Rule(
        "URL password",
        "://",
        r"://[^\s:/?#\"'`]{0,200}+:(?!\d{1,5}[/?#,])(?P<s>[^\s/\"`]{1,300}|[^\s@:\"`]{1,100})@(?=[\w\[$<{])",
        "any",
    ),
    Rule("URL token", "://", r"://(?P<s>[\w-]{20,300}+)@", "token"),
    Rule(
        "webhook",
        "://",
        r"://(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks)/"
        r"(?P<s>[\w/-]{20,}+)",
        "any",
    ),
    Rule(
        "authorization header",
        "authorization",
        r"(?i:authorization[\\\"'*`\]]{0,3} ?(?:[:=]|(?<=[\"']),)[ \\\"'*`]{0,6}"
        r"(?:(?:basic|bearer|token|apikey|bot) +)?)"
        r"(?P<s>[\w.~+/=:-]{8,}+)",
        "token",
    ),
    Rule("bearer token", "bearer", r"(?i:bearer) (?P<s>[\w.~+/=-]{12,}(?<!\.))", "token"),
    Rule(
        "cookie",
        "cookie",
        r"(?i:cookie)[\\\"'*`]{0,3}:[ \\\"'*`]{0,6}"
        r"(?P<s>[\w.-]{1,60}=(?![<${.])[^\s;\"'`]++(?:; ?[\w.-]{1,60}=[^\s;\"'`]++)*+)",
        "token",
    ),
    Rule(
        "cookie in prose or code",
        "cookie",
        r"(?i:cookies?)\b[^\n=]{0,60}+=(?: ?[\"'][\w.-]{1,60}=)?(?P<s>[\w%.:~+/=\\-]{16,2000}+)",
        "random",
    ),
    Rule(
        "session cookie",
        "sess sid",
        r"(?i:sess(?:ion)?(?:\\?[_-]?id)?|(?<![a-z])sid)=(?P<s>[\w%.:~+/=\\-]{16,2000}+)",
        "random",
    ),
    Rule(
        "curl",
        "curl",
        rf"curl\b{_ARGUMENTS}(?:-u ?|--user[ =])[\"']?[^\s:]{{0,100}}:(?P<s>[^\s\"'`]++)",
        "any",
    ),
    Rule("mysql", "mysql", rf"mysql(?:dump|admin)?(?= ){_ARGUMENTS}-p{_FLAG_VALUE}", "any"),
    Rule(
        "login",
        "login sshpass",
        rf"(?:(?:(?<=docker )|(?<=podman )|(?<=registry )|(?<=az ))login|sshpass)(?= )"
        rf"{_ARGUMENTS}-p {_FLAG_VALUE}",
        "any",
    ),
    Rule("redis", "redis-cli", rf"redis-cli{_ARGUMENTS}-a {_FLAG_VALUE}", "any"),
)
