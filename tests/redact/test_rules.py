"""Samples that each rule must and must not match. Fake secrets are built at run time."""

import base64
import json
import random
import string

import pytest
from detect_secrets.core.scan import scan_file
from detect_secrets.settings import default_settings
from hypothesis import given
from hypothesis import strategies as st

from sdd.core.redact import MARK, redact, redact_all
from sdd.core.secret_values import rules

HEX, UPPER = "0123456789abcdef", string.ascii_uppercase + "234567"


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def encoded(value):
    return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")


def pem(body, end=True):
    edge = "-----{} RSA PRIVATE" + " KEY-----"
    return edge.format("BEGIN") + body + (edge.format("END") if end else "")


# rule: (prefix, the rest, a look-alike that stays)
TOKEN_SAMPLES = {
    "1Password": ("ops_", "eyJ" + noise(60), "ops_eyjafjallajokull_report"),
    "age": ("AGE-SECRET-KEY-1", noise(58, UPPER), "AGE-SECRET-KEY-1..."),
    "Artifactory": ("AKCp", noise(69), "AKCp_is_how_such_keys_start"),
    "Atlassian": ("ATATT", noise(180), "ATATT-prefixed-api-tokens"),
    "AWS": ("AKIA", noise(16, UPPER), "ASIA_PACIFIC_REGION_NAME"),
    "Databricks": ("dapi", noise(32, HEX), "dapi_client_configuration"),
    "DigitalOcean": ("dop_v1_", noise(64, HEX), "dop_v1_migration_notes"),
    "Docker": ("dckr_pat_", noise(27), "dckr_pat_" + "x" * 27),
    "Doppler": ("dp.st.dev.", noise(43), "dp.st.configuration.loader"),
    "GitHub": ("ghp_", noise(36), "ghp_" + "x" * 36),
    "GitLab": ("glpat-", noise(9) + "-" + noise(10), "glpat-" + "X" * 20),
    "Google": ("AIza", noise(35), "AIzaSy...truncated_for_the_docs"),
    "Grafana": ("glsa_", noise(41), "glc_dashboard_panel_name"),
    "Groq, xAI, Perplexity": ("gsk_", noise(52), "xai-provider-adapter-for-the-gateway-and-its-tests"),
    "Hugging Face": ("hf_", noise(34), "hf_hub_download_with_retries_and_cache"),
    "JWT": (
        encoded({"alg": "HS256"}),
        f".{encoded({'sub': '12345'})}.{noise(43)}",
        "eyJhbGciOiJIUzI1NiJ9...",
    ),
    "Linear": ("lin_api_", noise(40), "lin_api_client_for_the_tracker_integration"),
    "Mercado Pago": ("APP_USR-", f"{'12' * 8}-010203-{noise(32, HEX)}-12345", "APP_USR-prefixed-credentials"),
    "Notion": ("ntn_", noise(46), "secret_scanning_configuration_for_every_repository"),
    "npm": ("npm_", noise(36), "npm_config_registry_for_the_whole_workspace"),
    "OpenAI, Anthropic": ("sk-", "ant-api03-" + noise(90), "sk-learn-pipeline-for-ranking-results"),
    "Postman": ("PMAK-", f"{noise(24, HEX)}-{noise(34, HEX)}", "PMAK-prefixed-workspace-keys"),
    "PyPI": ("pypi-", "AgEIcHlwaS5vcmc" + noise(80), "pypi-publish-workflow-with-trusted-publishing-enabled"),
    "SendGrid": (
        "SG.",
        f"{noise(22)}.{noise(43)}",
        "msg.delivery_attempts_left.after_the_first_failure_of_the_day",
    ),
    "Sentry": ("sntrys_", noise(80), "sntrys_prefixed_tokens"),
    "Shopify": ("shpat_", noise(32, HEX), "shpat_prefixed_access_tokens"),
    "Slack": ("xoxb-", f"{'12' * 6}-{'34' * 6}-{noise(24)}", "xoxb-your-bot-token-goes-here"),
    "Square": ("sq0csp-", noise(43), "sq0csp-prefixed-secret"),
    "Stripe": ("sk_live_", noise(24), "task_test_runsEveryNightAtTwo"),
    "Supabase": ("sbp_", noise(40, HEX), "sbp_project_reference_name"),
    "Twilio": ("SK", noise(32, HEX), "TASK" + noise(32, HEX)),
    "Vault": ("hvs.", noise(90), "hvs.prefixed.service.tokens"),
}
# rule: (text around the secret, the secret, a look-alike that stays)
CONTEXT_SAMPLES = {
    "Telegram": ("bot 1234567890:{}", "AA" + noise(33), "at 20240101:AAA-rated-suppliers"),
    "signed URL": (
        "https://x.test/a?sv=1&sig={}&se=2",
        noise(40),
        "https://x.test/a?sig=${SIGNATURE_OF_THE_FILE}",
    ),
    "key in a URL": ("https://x.test/a?key={}", noise(30), "https://x.test/a?key=customer_reference_number"),
    "private key": (
        "key: {} kept",
        pem(noise(64)),
        f"A file that starts with `{pem('', end=False)}` is a key.",
    ),
    "URL password": ("postgres://app:{}@db/x", "p@ss#" + noise(8), "postgres://app:${PASSWORD}@db:5432/x"),
    "URL token": ("https://{}@git.test/x.git", noise(40, HEX), "ssh://continuous-integration-bot@git.test/x"),
    "webhook": (
        "https://hooks.slack.com/services/{}",
        f"T0A/B0B/{noise(24)}",
        "https://hooks.slack.com/services/",
    ),
    "authorization header": ('-H "Authorization: Basic {}"', noise(22) + "==", "Authorization: role-based"),
    "bearer token": ("sent Bearer {}.", noise(30), "Bearer authentication, or Bearer ${ACCESS_TOKEN}"),
    "cookie": ("Cookie: {}", f"sid={noise(20)}; theme=dark", "Set-Cookie: sid=<value>; HttpOnly"),
    "cookie in prose or code": ("the cookie `visit={}` lasts", noise(32), "the cookie has SameSite=Strict"),
    "session cookie": ("PHPSESSID={};", noise(26), "session=current_database_session"),
    "curl": ("curl -s -u admin:{} https://x.test", "swordfish", 'curl -u "admin:$PASSWORD" https://x.test'),
    "mysql": ("mysql -uroot -p{} shop", "swordfish", "mysql -uroot -p shop --port 3306"),
    "login": ("docker login -u ci -p {} r.test", noise(12), "the login service runs with -p 8080:80"),
    "redis": ("redis-cli -h cache -a {} ping", "swordfish", "redis-cli -a $REDIS_PASSWORD ping"),
}
ASSIGNMENTS = [
    "MAIL_TOKEN={}",
    "export AWS_SECRET_ACCESS_KEY='{}'",
    "DB_PASS={} make run",
    "SECRET_KEY_BASE={}",
    "SENHA_BANCO={}",
    "The database password is ``{}`` for now.",
    "password:: {}",
    "password::\n  {}\n",
    "db:\n  password:\n    {}\n  port: 5432",
    "api_token: >-\n  {}\n",
    r"MAIL\_TOKEN={}",
    "The review found `MAIL_TOKEN={}` in the log.",
    "It logs MAIL_TOKEN={}, twice.",
    "senha: {}",
    "Senha do banco: {} (trocar)",
    "**Senha:** {}",
    "- **Password**: `{}`",
    "- **Chave de API:** **{}**",
    "`api_key`: `{}`",
    "API key: {}",
    "Token de acesso: {}",
    "segredo = “{}”",
    "A senha é {}.",
    "The password is `{}`.",
    "The admin's password: '{}'",
    "Password (staging): {}",
    "| Senha | {} |",
    "| `DB_PASSWORD` | `{}` | the database |",
    "| Usuário | Senha | Papel |\n|---|---|---|\n| suporte | <pedir> | leitura |\n| admin | `{}` | tudo |",
    '{{"clientSecret": "{}", "a": 1}}',
    r"{{\"password\":\"{}\"}}",
    "'password' => '{}',",
    'token := "{}"',
    'api_key: str = "{}"',
    'config["secret"] = "{}"',
    "<password>{}</password>",
    "- name: DB_PASSWORD\n  value: {}",
    "Server=db;User Id=sa;Pwd={};Encrypt=true",
    "https://x.test/cb?access_token={}&state=1",
    "X-Api-Key: {}",
    "//r.test/:_authToken={}",
    "tool --password {} --verbose",
    "tool --api-key={}",
    "password: {}\r\nuser: admin",
    "İ 図書館 senha: {}",
]
VALUES = [
    "hunter" + "22",
    noise(32, HEX),
    noise(20, string.ascii_letters),
    "S3nh@" + "F0rte!x",
    "xK9(" + "a2%Lp",
    noise(38) + "+/=",
]
WORDS = [
    "senha: {}",
    "**Senha:** {}",
    "DB_PASSWORD={} make",
    'password = "{} and chips"',
    "db;Password={};a=b",
]
STAYS = """
Authentication and Authorization: Objective: keep pages private
token: ${TOKEN}
TOKEN=$CI_TOKEN
password: {{ vault_password }}
PASSWORD=<your password>
api_key: your-api-key
API_KEY=sk-...
senha: ********
PASSWORD=$(cat /run/password)
password: str
token: Optional[str] = None
api_key: SecretStr = Field(...)
secret: Vec<u8>
token: bytes32
password = os.environ["DB_PASSWORD"]
client = Client(api_key=api_key, token=settings.oauth2_token)
token: secrets.CODECOV_TOKEN
secret = client.V1Secret(
password: DB_PASSWORD
token: expires after 15 minutes
Token: 15min, then refreshed
Senha: mínimo de 8 caracteres
Senha: obrigatória
Password: argon2id with a salt
Token: RS256, rotated daily
The password is hashed, and the token is short-lived.
max_tokens: 4096
token_ttl: 86400000000
secret_name: "shop-db-2"
password_hash: 5f4dcc3b5aa765d61d8327deb882cf99
cache_key: user-42-profile
AUDIT_KEY = "v1_8_claim_guardrails"
chave: pedido_123456
PASS: test_refund_2
bypass=feature42
private_key: ~/.ssh/id_ed25519
secret: docs/adr/0004-secrets.md:12
if password == other2:
Set `API_KEY=` and run `make2`.
It greps for "password=", "secret=" and `token=`/`key2`.
| Token | RF-06 |
| Password | At least 12 characters |
--password-stdin --token TOKEN
commit 3f2a9c1d5e7b4a6c8d0e1f2a3b4c5d6e7f8a9b0c
id: 123e4567-e89b-42d3-a456-426614174000
http://localhost:3000/@scope/name
git@git.test:team/repo.git
""".strip().split("\n")


def test_every_rule_has_samples():
    assert {rule.name for rule in rules()} == TOKEN_SAMPLES.keys() | CONTEXT_SAMPLES.keys()


@pytest.mark.parametrize("rule", TOKEN_SAMPLES)
def test_a_providers_token_goes_wherever_it_stands(rule):
    prefix, rest, look_alike = TOKEN_SAMPLES[rule]
    for around in "{}", "It leaked {}.", "`{}`", '"a\\n{}"', "é ({})", "x%20{}":
        assert redact(around.format(prefix + rest)) == around.format(MARK)
    assert redact(look_alike) == look_alike


@pytest.mark.parametrize("rule", CONTEXT_SAMPLES)
def test_a_secret_goes_and_its_context_stays(rule):
    around, secret, look_alike = CONTEXT_SAMPLES[rule]
    assert redact(around.format(secret)) == around.format(MARK)
    assert redact(look_alike) == look_alike


@pytest.mark.parametrize("around", ASSIGNMENTS)
def test_a_value_given_to_a_secret_name_goes(around):
    assert [redact(around.format(value)) for value in VALUES] == [around.format(MARK)] * len(VALUES)


@pytest.mark.parametrize("around", WORDS)
def test_a_plain_word_goes_where_it_can_only_be_the_password(around):
    assert redact(around.format("swordfish")) == around.format(MARK).replace(" and chips", "")


@pytest.mark.parametrize("below", ["type: string", "properties:", "- one item", "It is never logged."])
def test_what_is_nested_under_a_secret_name_stays(below):
    assert redact(f"password:\n  {below}\n") == f"password:\n  {below}\n"


@pytest.mark.parametrize("text", STAYS)
def test_placeholders_code_and_prose_stay(text):
    assert redact(text) == text


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\n> ", "\n+", "\\n", "\n    "])
@pytest.mark.parametrize("end", [True, False])
def test_a_private_key_goes_and_the_lines_after_it_keep_their_numbers(gap, end):
    text = f"Before\n{pem(gap + gap.join([noise(64), noise(63), noise(30)]) + gap, end)}\n\nAfter it."
    cleaned = redact(text)
    assert not any(noise(length) in cleaned for length in (64, 63, 30))
    assert cleaned.split("\n").index("After it.") == text.split("\n").index("After it.")


def test_structured_values_are_judged_by_their_keys_too():
    token = "".join(TOKEN_SAMPLES["GitHub"][:2])
    kept = {"tokens": 12, "key": "D-01", "docs/password.md": noise(64, HEX), "token": None}
    value = {"rows": [{"password": VALUES[0], token: (f"see {token}",)}], **kept}
    assert redact_all(value) == {"rows": [{"password": MARK, MARK: [f"see {MARK}"]}], **kept}


def test_detect_secrets_finds_nothing_in_what_is_left(tmp_path):
    lines = [prefix + rest for prefix, rest, _ in TOKEN_SAMPLES.values()]
    lines += [around.format(secret) for around, secret, _ in CONTEXT_SAMPLES.values()]
    lines += [around.format(VALUES[0]) for around in ASSIGNMENTS]

    def found(text):
        (tmp_path / "notes.md").write_text(text, encoding="utf-8")
        with default_settings() as settings:
            settings.disable_filters("detect_secrets.filters.common.is_ignored_due_to_verification_policies")
            secrets = list(scan_file(str(tmp_path / "notes.md")))
        return {secret.type for secret in secrets if MARK.strip("[]") not in secret.secret_value}

    assert len(found("\n".join(lines))) >= 12
    assert found(redact("\n".join(lines))) == set()


PIECES = [
    *(piece for around in ASSIGNMENTS for piece in around.split("{}")),
    *(piece for around, _, _ in CONTEXT_SAMPLES.values() for piece in around.split("{}")),
    *(piece for sample in TOKEN_SAMPLES.values() for piece in sample[:2]),
    *VALUES,
    *"\n \"'`|:=@",
    MARK,
    pem("", end=False),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_keeps_its_lines_and_is_redacted_once(text):
    cleaned = redact(text)
    assert cleaned.count("\n") == text.count("\n")
    assert redact(cleaned) == cleaned
