"""Invented secrets of many kinds, put together at run time so that no scanner finds one here."""

import random
import string

_chance = random.Random(7)
HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + string.digits


def noise(length, alphabet=string.ascii_letters + string.digits):
    return (
        "".join(_chance.choices(alphabet, k=length - 4)) + "7" + alphabet[10] + "3" + alphabet[11]
    )


def _shape(*prefix, length=36, alphabet=string.ascii_letters + string.digits, suffix=""):
    secret = noise(length, alphabet)
    return "".join(prefix) + secret + suffix, secret


def _place(template, length=14):
    secret = noise(length)
    return template.replace("…", secret), secret


def _edge(word):
    return f"-----{word} RSA PRIVATE" + " KEY-----"


KINDS = {
    "openai": _shape("sk", "-proj-", length=60),
    "anthropic": _shape("sk", "-ant-", "api03-", length=90),
    "stripe": _shape("sk", "_live_", length=24),
    "stripe webhook": _shape("wh", "sec_"),
    "github": _shape("gh", "p_"),
    "github fine-grained": _shape("github", "_pat_", length=82),
    "gitlab": _shape("gl", "pat-", length=20),
    "aws key id": _shape("AK", "IA", length=16, alphabet=UPPER),
    "aws pair": _shape("AK", "IA", noise(16, UPPER), ",", length=40),
    "google": _shape("AI", "za", length=35),
    "google oauth": _shape("ya", "29.", length=60),
    "slack": _shape("xo", "xb-", "1234-5678-", length=24),
    "slack webhook": _shape("https://hooks.", "slack.com/services/T01/B02/", length=24),
    "discord webhook": _shape("https://example.com/api/", "webhooks/123/", length=60),
    "jwt": _shape("ey", "J", noise(20), ".ey", "J", noise(30), ".", length=43),
    "npm": _shape("np", "m_"),
    "pypi": _shape("py", "pi-Ag", length=70),
    "hugging face": _shape("h", "f_", length=34),
    "docker hub": _shape("dckr", "_pat_", length=27),
    "sendgrid": _shape("S", "G.", noise(22), ".", length=43),
    "twilio": _shape("S", "K", length=32, alphabet=HEX),
    "mailchimp": _shape(length=32, alphabet=HEX, suffix="-us" + "12"),
    "shopify": _shape("shp", "at_", length=32, alphabet=HEX),
    "digitalocean": _shape("do", "p_v1_", length=64, alphabet=HEX),
    "databricks": _shape("da", "pi", length=32, alphabet=HEX),
    "vault": _shape("hv", "s."),
    "groq": _shape("gs", "k_", length=52),
    "telegram": _shape("123456789", ":A", "A", length=33),
    "age": _shape("AGE-SECRET", "-KEY-1", length=58, alphabet=UPPER),
    "bcrypt": _shape("$2", "b$12$", length=53),
    "private key": _place(f"{_edge('BEGIN')}\n…\n…\nAb==\n{_edge('END')}", 64),
    "private key, head": _place(f"{_edge('BEGIN')}\n…\n…", 64),
    "private key, tail": _place(f"…\n…\nAb==\n{_edge('END')}", 64),
    "environment variable": _place("export SHOP_TOKEN=…"),
    "quoted variable": _place("PGPASSWORD='two …' psql"),
    "aws secret": _place("aws_secret_access_key = …", 40),
    "aws configure": _place("aws configure set aws_secret_access_key …", 40),
    "vendor key": _place("MAPS_KEY=…", 32),
    "flag": _place("deploy --password … --force"),
    "flag with equals": _place("deploy --api-key=…"),
    "json": _place('{"client_secret": "…"}'),
    "yaml": _place("db:\n  password: …"),
    "xml": _place("<password>…</password>"),
    "kubernetes": _place("- name: DB_PASSWORD\n  value: …"),
    "python": _place('os.environ["API_KEY"] = "…"'),
    "prose": _place("the admin password is …, thanks"),
    "url password": _place("postgresql://app:…@db/shop"),
    "url password with signs": _place("redis://:p@ss/…@cache:6379"),
    "url token": _place("git clone https://…@example.com/shop.git", 40),
    "query": _place("https://example.com/v1?access_token=…&page=2"),
    "signed url": _place("https://example.com/blob?sv=1&sig=…", 44),
    "connection string": _place("Server=db;User Id=sa;Password=…;Encrypt=true"),
    "azure storage": _place("AccountName=shop;AccountKey=…==;Suffix=core", 86),
    "bearer header": _place('curl -H "Authorization: Bearer …" example.com'),
    "basic header": _place("Authorization: Basic …=="),
    "key header": _place("curl -H 'X-Api-Key: …' example.com"),
    "cookie": _place("Cookie: theme=dark; sid=…"),
    "curl user": _place("curl -s -u admin:… example.com"),
    "mysql": _place("mysql -u root -p… shop"),
    "sshpass": _place("sshpass -p … ssh host"),
    "docker login": _place("docker login -u ci -p … example.com"),
    "piped password": _place("echo … | docker login -u ci --password-stdin"),
    "docker config": _place('{"auth": "…"}', 28),
    "redis": _place("redis-cli -h cache -a … ping"),
    "npmrc": _place("//example.com/:_authToken=…"),
    "netrc": _place("machine example.com login ci password …"),
    "go driver": _place("root:…@tcp(db:3306)/shop"),
    "go header": _place('req.Header.Set("X-Api-Key", "…")'),
    "rust": _place('let token: &str = "…";'),
    "cargo": _place("cargo login …"),
    "vault login": _place("vault login …"),
    "httpie": _place("http -a ci:… example.com"),
    "requests": _place('get(url, auth=("ci", "…"))'),
    "sql server": _place("sqlcmd -U sa -P …"),
    "oracle": _place("sqlplus -s app/…@shop"),
    "redis auth": _place("redis-cli -h cache AUTH …"),
    "zip": _place("unzip -P … backup.zip"),
    "dockerfile": _place("ENV API_TOKEN …"),
    "sql": _place("CREATE USER app IDENTIFIED BY '…';"),
    "postgres role": _place("ALTER ROLE app WITH PASSWORD '…';"),
    "unix hash": _shape("root:$", "6$salt$", length=86),
    "private key in base 64": _shape("LS0tLS1CRUdJTiB", "SU0Eg", length=120),
    "short name": _place("docker run -e PW=… shop"),
    "kubectl": _place("kubectl create secret generic db --from-literal=pw=…"),
    "kubectl, any name": _place(
        "kubectl create secret generic db \\\n --from-literal=a=b --from-literal 'stripe=…'"
    ),
    "vault kv": _place("vault kv put secret/db value=…"),
    "vault unseal": _place("Unseal Key 1: …", 44),
    "fly": _place("fly secrets set DATABASE=…"),
    "aws secrets manager": _place("aws secretsmanager create-secret --name a --secret-string …"),
    "aws parameter": _place("aws ssm put-parameter --name a --value … --type SecureString"),
    "azure vault": _place("az keyvault secret set --name db --value …"),
    "gcloud": _place("printf '%s' '…' | gcloud secrets create db --data-file=-"),
    "dotnet": _place('dotnet user-secrets set Db "…"'),
    "twine": _place("twine upload -u ci -p … dist/*"),
    "poetry": _place("poetry config http-basic.corp ci …"),
    "tailscale flag": _place("tailscale up --authkey …"),
    "openssl": _place("openssl enc -aes-256-cbc -k … -in dump"),
    "ssh-keygen": _place("ssh-keygen -t ed25519 -N … -f id"),
    "htpasswd": _place("htpasswd -bc .htpasswd admin …"),
    "htpasswd, printed": _place("htpasswd -nbB admin …"),
    "chpasswd": _place('echo "root:…" | chpasswd'),
    "ldap": _place("ldapsearch -D cn=admin -w … -b dc=shop"),
    "samba": _place("smbclient //files/share -U ci%…"),
    "7-zip": _place("7z a -p… backup.7z dump"),
    "rabbitmq": _place("rabbitmqctl add_user app …"),
    "mqtt": _place("mosquitto_pub -p 1883 -u app -P … -t orders"),
    "mongo": _place("mongo -u app -p …"),
    "jdbc": _place("jdbc:oracle:thin:app/…@db:1521/shop"),
    "curl cookie": _place("curl -b 'sessionid=…' example.com"),
    "curl key as user": _place("curl -u …: example.com", 32),
    "here string": _place("docker login -u ci --password-stdin <<< '…'"),
    "powershell": _place('ConvertTo-SecureString "…" -AsPlainText'),
    "xml attribute": _place('<add key="ApiKey" value="…" />'),
    "wifi": _place('psk="…"'),
    "wireguard": _place("PresharedKey = …=", 43),
    "markdown": _place("**Password:** `…`"),
    "javascript default": _place('process.env.API_KEY || "…"'),
    "setter": _place('source.setPassword("…")'),
    "smtp": _place('server.login("ci", "…")'),
    "mysql plugin": _place("ALTER USER app IDENTIFIED WITH caching_sha2_password BY '…';"),
}
"""By kind: a text, and the part of it that must never be stored."""
