"""Secrets that a command, another language or a file's layout says are secrets."""

import json

import pytest

from tests.api.stored import all_text
from tests.invented_secrets import noise
from wellworn import Episode, Memory, Step
from wellworn.errors import InputError
from wellworn.redaction import MARK, Redactor, own_patterns

redactor = Redactor()
KEY = noise(24)


def step(command, output="", ok=True):
    return {"action": "bash", "input": {"command": command}, "observation": output, "ok": ok}


@pytest.mark.parametrize("secret", [KEY, "hunter-two", "5f4dcc3b5aa765d61d8327deb882cf99"])
@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("echo $STRIPE_SECRET_KEY", "…"),
        ('cd app && echo "${SENDGRID_KEY}"', "…\n"),
        ("printenv DB_PASSWORD", "…"),
        ("Write-Output $env:API_TOKEN", "…"),
        ("gh auth token", "…"),
        ("gcloud auth print-access-token 2>&1 | tail -1", "…"),
        ("gcloud secrets versions access latest", "…"),
        ("kubectl get secret db -o jsonpath='{.data.pw}' | base64 -d", "…"),
        ("az keyvault secret show -n db --vault-name shop", '{\n  "id": "db",\n  "value": "…"\n}'),
        ("vault kv get kv/shop", "Key      Value\n---      -----\nvalue    …"),
        ("security find-generic-password -s shop -w", "…"),
        ("pass show shop/db", "…"),
        ("op read op://shop/db/field", "…"),
        ("terraform output -raw db_password", "…"),
        ("cat /run/secrets/db", "…"),
        ("gpg --decrypt db.gpg", "…"),
        ("unheard-of creds show prod", "…"),
        ("unheard-of kv read prod/stripe_key", "…"),
        ("./scripts/get_db_password.sh", "…"),
        ("make print-token", "…"),
        ("ssh prod 'echo $DB_PASSWORD'", "…"),
        ("docker exec db printenv POSTGRES_PASSWORD", "…"),
        ("python -c \"import os; print(os.environ['SECRET_KEY'])\"", "…"),
        ("unheard-of show-connection", "Server=db;Pwd=…;Port=1433"),
        ("x keygen", "…"),
        ("wg genkey", "…"),
        ("php artisan key:generate --show", "…"),
        ("curl -s -H 'Accept: text/plain' https://safe.example/v1/secret/db", "…"),
        ('curl "$SAFE/v1/secrets/db?version=2"', '{"value": "…"}'),
        ("unheard-of curl https://safe.example/v1/secret/db", "…"),
        ("iwr https://safe.example/v1/secret/db", "…"),
        ("wget -qO- localhost:8200/shop/api-key", "…"),
        ("psql -c 'select api_key from shops'", " api_key\n---------\n …\n(1 row)"),
        ('docker compose exec -T db psql -At -c "SELECT u.password AS p FROM users u"', "…"),
        ("x kennwort zeigen", "…"),
        ("x contraseña mostrar", "…"),
        ("x показать пароль", "…"),
        ("X=$(unheard-of fetch shop/api-key); echo $X", "…"),
    ],
)
def test_what_a_command_prints_is_a_secret_if_it_says_so(command, output, secret):
    redacted = redactor.data(step(command, output.replace("…", secret)))
    assert redacted == step(command, output.replace("…", MARK))


WRAPPED = [
    *("sudo -u app {}", "timeout 30 {}", "uv run {}", "direnv exec . {}", "mise exec -- {}"),
    *("docker compose exec -T app {}", "kubectl exec web -- {}", "ssh -p 22 prod {}"),
    *("ssh prod 'cd /srv && nice {}'", "su app -c '{}'", "dash -c '{}'", "pwsh -c '{}'"),
    "X=$(timeout 5 {}); echo $X",
]


@pytest.mark.parametrize("wrapper", WRAPPED)
@pytest.mark.parametrize(
    "command", ["gh auth token", "printenv API_TOKEN", "curl https://safe.example/v1/secret/db"]
)
def test_a_wrapper_hides_no_printed_secret(wrapper, command):
    line = wrapper.format(command)
    assert redactor.data(step(line, KEY)) == step(line, MARK)


@pytest.mark.parametrize("wrapper", WRAPPED)
@pytest.mark.parametrize("command", ["consul kv put shop/db/password …", "x secrets set DB …"])
def test_a_wrapper_hides_no_given_secret(wrapper, command):
    line = wrapper.format(command)
    assert redactor.data(step(line.replace("…", KEY))) == step(line.replace("…", MARK))


@pytest.mark.parametrize("wrapper", WRAPPED)
def test_a_wrapped_command_that_only_mentions_secrets_keeps_its_output(wrapper):
    kept = step(wrapper.format("gh secret list"), "DEPLOY_2024\nRELEASE_KEY")
    assert redactor.data(kept) == kept


@pytest.mark.parametrize(
    "command",
    [
        "echo … | vercel env add API_SECRET production",
        "printf '%s' '…' | docker secret create db -",
        "echo -n … | unheard-of store shop/password",
        "npx wrangler secret put API_TOKEN <<< …",
        "unheard-of secrets set DB <<'EOF'\n…\nEOF",
        "cat <<EOF | unheard-of put db-password\n…\nEOF",
        "unheard-of login --token-file - <<EOF\n…\nEOF",
        "consul kv put shop/db/password …",
        "security add-generic-password -s shop -w …",
        "aws ssm put-parameter --name /shop/password --value …",
    ],
)
@pytest.mark.parametrize("before", ["", "make build && " * 30])
def test_what_a_command_is_fed_is_a_secret_if_it_says_so(command, before):
    redacted = redactor.data(step(before + command.replace("…", KEY)))
    assert redacted == step(before + command.replace("…", MARK))
    assert redactor.data(redacted) == redacted
    assert KEY not in redactor.text(command.replace("…", KEY))


@pytest.mark.parametrize(
    ("command", "output", "ok"),
    [
        ("vault kv get -field=password secret/db", "Error making API request.\nCode: 403", False),
        ("vault kv get secret/db 2>&1 | tail", "No value found at secret/data/db", True),
        ("terraform output -raw db_password", "Unauthorized", False),
        ("gh auth token", "gh: command not found", False),
        ("gh secret list", "DEPLOY_2024\nRELEASE_KEY", True),
        ("gh auth token | docker login ghcr.io --password-stdin", "Login Succeeded", True),
        ("grep -rl password src", "accounts.py\nMakefile", True),
        ("pytest tests/test_password.py", "test_reset2fa_v2", True),
        ("git log -1 --format=%h -- secrets", "4f2a9c1", True),
        ("deploy --token $API_TOKEN --print-id", "dpl_8Fq2Lw9Zx4Tb7", True),
        ("echo $API_TOKEN | wc -c; ls", "41\nMakefile", True),
        ("echo 'sample-123456' | grep -c token", "0", False),
        ("make rotate-secrets", "Nothing-to-do", True),
        ("cat scripts/get_token.py", "import-less", True),
        ("echo node_modules >> .gitignore # no secrets", "", True),
        ("gh secret set DEPLOY_TOKEN --repo acme-shop", "", True),
        ("ssh-keygen -F example.com", "example.com-ed25519", True),
        ("x keygen --help", "Options:\n--out-file", True),
        ("curl https://shop.example/reset-password", "Check-your-inbox", True),
        ("curl https://shop.example/secrets", "<!doctype html>\n<title>Secrets</title>", True),
        ("curl https://secrets.example/health?token=1", "healthy", True),
        ("psql -c 'select count(token), input_tokens from calls'", "120045|993311", True),
        ("psql -c 'select name from users where password is null'", "robert", True),
        ("git commit -m 'select api_key from shops'", "4f2a9c1", True),
        ("x secrets show", '{\n  "secrets": [\n    "name": "db one",\n  ]\n}', True),
        ("uv python pin", "3.12.4", True),
        ("x pin show", "left-pad@1.3.0", True),
        ("echo kennwort", "Kennwort", True),
        ("getent passwd alice robert", "", True),
        ("htpasswd -c .htpasswd robert", "", True),
        ("x passwd reset robert", "", True),
        ("echo yes | tool token refresh", "Token refresh failed: expired", True),
    ],
)
def test_errors_and_other_outputs_stay(command, output, ok):
    assert redactor.data(step(command, output, ok)) == step(command, output, ok)


@pytest.mark.parametrize(
    "command",
    [
        "x passwd bob …",
        "htpasswd -b site/users bob …",
        "x secrets set DB …",
        "x set-password bob …",
        "x set db.password …",
        "echo … > ~/.x/password",
    ],
)
def test_a_plain_word_that_is_fed_is_a_secret_too(command):
    assert redactor.text(command.replace("…", "correcthorse")) == command.replace("…", MARK)


@pytest.mark.parametrize("output", ["…", "PIN: …\n"])
def test_a_pin_that_is_shown_is_a_secret(output):
    redacted = redactor.data(step("x pin show", output.replace("…", "4821")))
    assert redacted["observation"] == output.replace("…", MARK)


@pytest.mark.parametrize("secret", ["correcthorse", "correct horse battery staple"])
@pytest.mark.parametrize(
    ("command", "table"),
    [
        ("vault kv get secret/db", "Key       Value\n---       -----\nprimary   …"),
        ("x secret show db", "NAME   PASSWORD   OWNER\ndb     …   robert"),
        ("x secret show db", "owner      robert\npassword   …"),
        ("x secrets get db", "┌──┬──┐\n│ NAME │ VALUE │\n├──┼──┤\n│ primary │ … │\n└──┴──┘"),
        ("psql -c 'select password, name from users'", " password | name\n---+---\n … | robert"),
        ("psql -c 'select password from users'", " password\n------\n …\n(1 row)"),
        ("mysql -e 'select password, name from users'", "password\tname\n…\trobert"),
        ("mysql -e 'select * from secrets'", "owner\tvalue\nrobert\t…"),
    ],
)
def test_plain_words_in_a_table_go_and_the_other_cells_stay(command, table, secret):
    redacted = redactor.data(step(command, table.replace("…", secret)))
    assert redacted["observation"] == table.replace("…", MARK)


def test_a_row_with_no_heading_goes_whole():
    assert redactor.data(step("x secret show db -o tsv", "db\tcorrecthorse"))["observation"] == MARK


def test_a_dump_of_many_secrets_goes_whole():
    dump = "\n".join(noise(24) for _ in range(5_000))
    assert redactor.data(step("sops -d all.enc", dump))["observation"] == MARK


def test_it_is_removed_wherever_the_run_repeats_it_and_whichever_tool_it_is(memory):
    other, third = noise(20), noise(20)
    steps = (
        Step("bash", {"command": "heroku config:get SECRET_KEY"}, True, KEY),
        Step("bash", {"command": f"./sign {KEY}"}, False, f"bad: {KEY}", note=f"Using {KEY}."),
        Step("mcp__safe__getSecret", {"name": "db"}, True, json.dumps({"value": other})),
        Step("set_config", {"name": "shop/password", "value": third}, True, f"saved {third}"),
    )
    memory.learn(Episode("Sign the build", steps, result=f"Signed with {KEY} and {other}"))
    task = memory.tasks.open("Sign again")
    call = {"name": "bash", "arguments": {"command": "echo $API_TOKEN"}, "result": KEY}
    task.working.remember_tool_call(**call, success=True)
    assert not any(each.casefold() in all_text(memory) for each in (KEY, other, third))
    assert memory.episodes.list()[0].steps[1].command == f"./sign {MARK}"


@pytest.mark.parametrize(
    "text",
    [
        "连接测试库，密码：…",
        "数据库密码是…，请登录",
        "パスワードは…です",
        "비밀번호: …",
        "Пароль от базы: …",
        "токен: …",
        "كلمة المرور: …",
        "Das Datenbankkennwort lautet ….",
        "mot de passe : …",
        "La contraseña es …",
        '{"senha": "…"}',
        "DB_SENHA=…",
        "Hasło do bazy: …",
        "Şifre: …",
        "Parolă: …",
        "lösenord = …",
        "wachtwoord: …",
        "mật khẩu: …",
        "clave de API: …",
        "db.example.com:5432:shop:app:…",
        "echo '*:*:*:postgres:…' >> ~/.pgpass",
        "localhost:6432:*:app:…\n",
    ],
)
def test_a_label_in_another_language_or_a_pgpass_line_says_so(text):
    secret = noise(12)
    assert redactor.text(text.replace("…", secret)) == text.replace("…", MARK)


@pytest.mark.parametrize(
    "text",
    [
        "密码错误，请重试",
        "Ошибка: неверный пароль: попробуйте снова",
        "Kennwort: bitte erneut eingeben",
        "contraseña = form['contraseña']",
        "senha: $DB_SENHA",
        "clave primaria: id_cliente",
        "class ImageSlotView: NSView {",
        "src/app.py:1204:12:error:undefined",
        "2001:4860:abcd:beef:cafe:1:2:3",
        "db:5432:shop:app:$PGPASSWORD",
    ],
)
def test_talk_of_passwords_stays(text):
    assert redactor.text(text) == text


@pytest.mark.parametrize(
    "pattern", [r"(\w+\s?)+!", r"(a|a)*!", r".*.*.*.*.*.*.*.*!", "a?" * 40 + "a" * 40 + "!"]
)
def test_a_repositorys_pattern_cannot_hang_a_command(pattern, tmp_path, monkeypatch):
    monkeypatch.setattr(own_patterns, "SECONDS", 0.2)
    (tmp_path / ".wellworn.toml").write_text(f"redact = ['{pattern}']")
    with Memory(tmp_path / "memory.db", folder=tmp_path) as memory:
        with pytest.raises(InputError, match=r"takes too long.*\.wellworn\.toml"):
            memory.procedures.add("a" * 300, ["step"])
        assert memory.procedures.list() == []


def test_a_pattern_that_could_backtrack_still_works():
    own = Redactor([r"\w+@(?:corp|lab)\.example", r"ACME-\d{4}"])
    assert own.text("直 zoë@lab.example\nACME-1234") == f"直 {MARK}\n{MARK}"
