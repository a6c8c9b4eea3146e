"""Every value here is made up, and keys are put together so that no scanner reports this file."""

import pytest

from edge_sync.secrets.mask import MASK, Secrets

RANDOM = "q7Zp2Lx9Vb4Nw8Kd3Rt6Hs1Jm5Fc0Gy2Ua7Ei4Oo"
NAMED = [
    ("const db = { password: '§' };", "hunter2"),
    ("const db = { password: '§' };", "swordfish"),
    ("const db = { password: '§' };", "pässwort-7"),
    ("const db = { password: '§' };", "P@ss(w0rd)$"),
    ('const db = { password: "§" };', "it's-\\\"mine\\\"-9"),
    ("auth: { user: 'ann', pass: '§' }", "tr0ub4dor"),
    ('{"DB_PASSWORD": "§"}', "postgres"),
    ('"{\\"password\\":\\"§\\"}"', "hunter2"),
    ("const adminPassword: string = `§`;", "Summer2024!"),
    ("const clientSecret =\r\n    '§';", RANDOM),
    ("process.env.JWT_SECRET || '§'", "my-super-secret"),
    ("process.env['DB_PWD'] ?? '§'", "changeme"),
    ("if (input.password === '§') enter();", "letmein"),
    ("session({ secret: '§' })", "keyboard cat"),
    ("<Map accessToken=\"§\" />", "pk." + RANDOM),
    ("<Chat apiKey={'§'} />", "abc123def"),
    ("headers.set('X-Api-Key', '§')", RANDOM),
    ("os.getenv(\"SECRET_KEY\", \"§\")", RANDOM),
    ("'db_password' => '§',", "hunter2"),
    ("SECRET_KEY_BASE = '§'", RANDOM),
    ("const MAILGUN_KEY = '§';", "key-" + RANDOM),
    ("const token = '§';", "0123456789abcdef0123456789abcdef"),
    ("const token = '§';", "6f13d8fa-89b6-4a02-a527-7f6f61a2df55"),
    ("const token = '§';", "123456789:" + RANDOM),
    ("aws = { secretAccessKey: '§' }", "wJal/K7MD+" + RANDOM[:30]),
    ("Authorization: '§'", "Token " + RANDOM),
    ("'Server=db;User Id=sa;Password=§;Encrypt=true'", "hunter2!"),
    ("'Protocol=https;AccountKey=§;Suffix=x'", RANDOM * 2 + "=="),
    ("fetch('https://maps.invalid/js?v=3&api_key=§&x=1')", RANDOM),
    ("fetch('https://maps.invalid/js?key=§')", RANDOM),
    ("'jdbc:postgresql://h/db?user=ann&password=§&ssl=true'", "tulips"),
    ("'host=db user=app password=§ dbname=x'", "hunter2"),
    ("'server=x;uid=a;pwd=§;'", "tulips"),
    ("'Password=§;Server=x'", "tulips"),
    ("const PASSWORD = '§';", "Sup3r S3cret!"),
    ("const pw = '§';", "my-secret-password"),
    ("{ openaiKey: '§' }", RANDOM),
    ("{ credentials: '§' }", RANDOM),
    ("{ token: '§' }", "abc123xyz"),
    ("git clone https://§@git.invalid/a", RANDOM),
    ("PGPASSWORD=§ psql", "hunter2"),
    ("'postgres://app:§@db.invalid/app'", "hunter2"),
    ("'mongodb+srv://app:§@db.invalid/app'", "p@ss!$word"),
    ("'redis://:§@cache.invalid:6379'", "123456"),
    ("`mysql://root:§@${host}/app`", "root"),
    ("{ Authorization: 'Bearer §' }", "dev-only-token"),
    ("curl -H 'authorization: bearer §'", RANDOM),
    ("const header = 'Basic §';", "YW5uOmh1bnRlcjI="),
]  # fmt: skip
KEYS = [
    *(prefix + RANDOM for prefix in "sk- sk-ant-api03- sk-proj- ghp_ github_pat_ glpat-".split()),
    *(prefix + RANDOM for prefix in "sk_live_ rk_live_ sk_test_ whsec_ xoxb-1- AIza hf_".split()),
    *(prefix + RANDOM for prefix in "npm_ shpat_ sb_secret_ GOCSPX- gsk_ sq0csp-abc AKC".split()),
    *(prefix + RANDOM[:16].upper() for prefix in ("AKIA", "ASIA")),
    f"SG.{RANDOM[:22]}.{RANDOM}abc",
    f"eyJ{RANDOM}.eyJ{RANDOM * 30}.{RANDOM}",
    "https://hooks.slack.com/" + f"services/T01/B02/{RANDOM}",
]
ORDINARY = r"""
interface Login { password: string; token?: string; apiKey: string | null }
login({ password: input.password, token: token2, secret: process.env.SECRET });
<input type="password" name="password" autocomplete="current-password" placeholder="Password" />
<input type={shown ? 'text' : 'password'} /> <input type={hidden ? "password" : "search"} />
<Field :password="form.pw" [password]="pw" @reset-password="onReset" v-model:secret="value" />
{ "password": "Password", "confirmPassword": "Confirm your password", "apiKey": "API key" }
{ password: 'Passwort', newPassword: 'Contraseña', oldPassword: 'パスワード', pwd: 'Mot de passe' }
{ password: 'is too short', secret: 'client secret', apiKey: 'API-sleutel', pass: 'Passed' }
headers: { Authorization: `Bearer ${token}`, other: 'Bearer ' + token, docs: 'Bearer YOUR_TOKEN' }
description: 'Uses Bearer authentication, or Basic authentication.'
properties: { password: { type: 'string', minLength: 8 } }, required: ['password', 'username']
{"properties":{"secret":{"description":"x"}}}
{ password: 'string', token: 'required', newPassword: 'required|min:8' }
enum Field { PASSWORD = 'password', RESET_PASSWORD = 'auth/resetPassword', SECRET = 'SECRET' }
{ forgotPassword: '/forgot-password', password: 'auth.fields.password', changePassword: 'change-password' }
const TOKEN_KEY = 'auth_token', ACCESS_TOKEN = 'accessToken', API_KEY = 'x-api-key';
const STORAGE_KEY = 'shop:cart-contents:v2', sessionKey = 'agent:main', token = 'colors.gray.500';
{ key: '6f13d8fa-89b6-4a02-a527-7f6f61a2df55', sha: '0123456789abcdef0123456789abcdef01234567' }
{ token: '0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48', passwordHash: '5f4dcc3b5aa765d61d8327de' }
{ apiKey: 'YOUR_API_KEY', password: '********', secret: '<secret>', pwd: '${PWD}', pass: '' }
`postgres://${user}:${password}@${host}/app`, 'https://user:password@host', 'http://localhost:3000/@vite'
'https://cdn.invalid:8080/pkg@1.2.3', 'https://site.invalid?to=a:b@c.invalid', `/reset?token=${token}`
"@inquirer/password": "^4.0.23", "integrity": "sha512-q7Zp2Lx9Vb4Nw8Kd3Rt6Hs1Jm5Fc0Gy2Ua7Ei4Oo=="
pem.replace('-----BEGIN PRIVATE KEY-----', '').replace('-----END PRIVATE KEY-----', '')
a.password=e.value;b.token=t;connect(password=password, api_key=settings.api_key)
class="task-list-item-with-a-very-long-name disk-0123456789abcdef0123456789abcdef" asia-northeast1-long-name
const bypass = 'always', compass = 'north', monkey = 'george', password = page.locator('#password');
errors.password = 'too_short'; setErrors({ password: 'mismatch' }); WRONG_PASSWORD = 'E_1001'
{ password: 'lock', secret: 'text-red-500', pass: 'green', credentials: 'same-origin', pwd: "C:\\app" }
<Form onResetPassword="handle" /> { cacheKey: 'q7Zp2Lx9Vb4Nw8Kd3Rt6', password: 'Use 8 or more' }
t('password', 'Password'); const selectors = { password: '#login-pw', secret: 'input[name=x]' };
""".strip().splitlines()


@pytest.mark.parametrize(("line", "secret"), [*NAMED, *(("use('§');", key) for key in KEYS)])
def test_a_secret_is_masked_and_nothing_beside_it(line, secret):
    masked = line.replace("§", MASK)
    assert Secrets({}).mask(line.replace("§", secret)) == masked
    assert Secrets({}).mask(masked) == masked


@pytest.mark.parametrize("line", ORDINARY)
def test_ordinary_code_is_left_alone(line):
    assert Secrets({}).mask(line) == line


def test_a_value_without_quotes_is_a_secret_in_settings_and_a_variable_in_code():
    text = b"db:\n  password: hunter2\n  secret: ${SECRET:?unset}\n  pwd:\n    label: x\n"
    assert Secrets({}).mask_bytes(text, "a.yml") == text.replace(b"hunter2", MASK.encode())
    assert Secrets({}).mask_bytes(text, "a.ts") == text


@pytest.mark.parametrize("joint", ["\n", "\r\n    ", "\\n", "\\n' +\n  '"])
@pytest.mark.parametrize("end", ["-----END PRIVATE KEY-----", ""])
def test_a_private_key_is_masked_however_its_lines_are_joined(joint, end):
    block = joint.join(["-----BEGIN " + "PRIVATE KEY-----", RANDOM, RANDOM, end])
    assert RANDOM not in Secrets({}).mask(f"const pem = '{block}';")
