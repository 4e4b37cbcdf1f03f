import json
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.invented_secrets import KINDS, noise
from wellworn.errors import InputError
from wellworn.redaction import MARK, Redactor

redactor = Redactor()
COMMIT = "369a27091e7819f2ad11f898ed8c0463bc9b53f0"
UUID = "0b6f2c1e-7a44-4d0b-9c55-2f1e8a7b3d90"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("around", ["{}", "İß 直して\n{}\nand so on", "\x1b[1m{}\x1b[0m"])
def test_each_kind_of_secret_is_removed_once(kind, around):
    text, secret = KINDS[kind]
    redacted = redactor.text(around.format(text))
    assert MARK in redacted
    assert not any(secret[at : at + 6] in redacted for at in range(len(secret) - 5))
    assert redactor.text(redacted) == redacted


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_removed_from_json_that_a_tool_printed(kind):
    text, secret = KINDS[kind]
    assert secret not in redactor.text(json.dumps({"log": f"start\n{text}\nend"}))


@pytest.mark.parametrize(
    "text",
    [
        f"git revert {COMMIT}",
        f"order {UUID} and key={UUID}",
        f"the token {COMMIT} is a commit",
        f"cache_key: {COMMIT}",
        "export SHOP_TOKEN=$SHOP_TOKEN",
        'curl -H "Authorization: Bearer $SHOP_TOKEN" -u "$USER:$PASS" https://example.com',
        "TOKEN=$(gh auth token) make release",
        "password: ${{ secrets.DB_PASSWORD }}",
        "postgresql://app:${DB_PASSWORD}@db/shop",
        "deploy --password <password> --token TOKEN",
        "docker login --password-stdin -u ci",
        "task-runner disk-usage-report-for-2024-q1 sk-learn-compatible-estimators-2",
        "max_tokens=512 token_count=12 tokens: 40",
        "def login(user, password=None, token: str = ''):",
        "authenticate(username=username, password=password)",
        "password = kwargs.get('password')",
        "api_key = os.environ['API_KEY']",
        "token := resp.Token",
        "fields = ['password', 'email']",
        "error: invalid token: unexpected end of input",
        "Enter password: then press return",
        "the password is wrong",
        "--- PASS: TestCart2Items3 (0.01s)",
        "PWD=/home/dev/shop2/v1",
        "vault login -method=oidc && cargo login --registry corp2024",
        "unzip -p site.zip inner.zip && sqlplus / as sysdba",
        "root:$DB_PASSWORD@tcp(db:3306)/shop",
        "PASSWORD_FILE=/run/secrets/db",
        "primary_key=True, sort_key='name'",
        "git@example.com:shop/api.git ssh://git@example.com:22/shop",
        "http://localhost:8080/users/a@example.com",
        "docker run mysql -p3306:3306; mkdir -p build",
        "kubectl create secret generic db --from-literal=pw=$PW --from-file=key=./id && X=1 make",
        "kubectl create configmap app --from-literal=mode=fast",
        "vault kv put -mount=secret db value=@db.json",
        "ssh-keygen -t ed25519 -N '' -f id && htpasswd -c .htpasswd admin",
        "docker run mongo -p 27017:27017; mosquitto_pub -p 1883 -t orders",
        "ldapsearch -D cn=admin -W -b dc=shop; curl -b cookies.txt example.com",
        "aws ssm put-parameter --name /shop/colour --type String --value blue",
        "pw = page_width * 2; pw=640; upward: 3",
        '<input type="password" value="" /> | password | required |',
        "client.login(username, password)",
        "use a Bearer token here",
        "starts with -----BEGIN " + "PRIVATE KEY----- as usual",
    ],
)
def test_what_is_no_secret_stays(text):
    assert redactor.text(text) == text


def test_the_command_around_a_secret_stays():
    secret = noise(12)
    text = f"DB_PASSWORD={secret} psql postgresql://app:{secret}@db/shop && ls"
    assert redactor.text(text) == f"DB_PASSWORD={MARK} psql postgresql://app:{MARK}@db/shop && ls"


def test_a_secret_split_by_a_hidden_character_is_found():
    text, _ = KINDS["github"]
    assert redactor.text(text[:10] + "\x00" + text[10:]) == MARK


def test_keys_are_evidence_in_data():
    value = {
        "db": {"password": "plain words", "passcode": 4821, "port": 5432},
        "headers": {"Authorization": "Basic " + noise(12), "Cookie": "sid=" + noise(12)},
        "argv": ["deploy", "--token", noise(20), "--force"],
        "env": [{"name": "API_KEY", "value": "abc"}, {"name": "MODE", "value": "abc"}],
        "kept": {"max_tokens": 512, "token": "$TOKEN", "key": "colour", "door.key": "brass"},
        "notes": {"reset_password": "Use the admin page", "api_key": "Ask the platform team"},
        KINDS["github"][0]: None,
    }
    assert redactor.data(value) == {
        "db": {"password": MARK, "passcode": MARK, "port": 5432},
        "headers": {"Authorization": MARK, "Cookie": MARK},
        "argv": ["deploy", "--token", MARK, "--force"],
        "env": [{"name": "API_KEY", "value": MARK}, {"name": "MODE", "value": "abc"}],
        "kept": value["kept"],
        "notes": value["notes"],
        MARK: None,
    }


def test_data_nested_too_deeply_is_refused():
    value = []
    value.append(value)
    with pytest.raises(InputError, match="nested"):
        redactor.data(value)


def test_extra_patterns_add_to_the_rules_and_leave_the_mark_alone():
    custom = Redactor([r"[A-Z]{8}", r"z*"])
    assert custom.text("badge QWERTYUI") == f"badge {MARK}"
    assert custom.text(f"badge {MARK}") == f"badge {MARK}"
    for pattern in ("(", "A{9999999999}", "(" * 5_000):
        with pytest.raises(InputError, match="pattern"):
            Redactor([pattern])


PIECES = [text for text, _ in KINDS.values()] + list(" \n\"'=:@") + ["password", "--token", MARK]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(string.printable, max_size=6), max_size=6))
def test_redacting_twice_changes_nothing(pieces):
    once = redactor.text("".join(pieces))
    assert redactor.text(once) == once


def test_long_random_keys_are_found_whatever_their_characters():
    chance = random.Random(1)
    for _ in range(500):
        secret = "".join(chance.choices(string.ascii_letters + string.digits + "+/_-.", k=32))
        for text in ("SHOP_TOKEN={}", "api_key: {}", '"token": "{}"', "--password={}"):
            assert secret[4:-4] not in redactor.text(text.format(secret))
