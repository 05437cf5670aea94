import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { run, stateDelta, stateSnapshot, toolCall } from "../../../../test-support/events.ts";
import { describeWithPublicData, publicData } from "../../../../test-support/public-data.ts";
import { masked } from "../test-support/masking.ts";
import { noise, password, planted } from "../test-support/secrets.ts";

const inState = async (value: unknown) =>
  (await masked([stateSnapshot(value)], "secrets"))[0].snapshot;
const stars = (secret: string) => secret.replace(/[^\n/]/g, "*");

describe("by its shape", () => {
  test.each(Object.entries(planted))(
    "%s is masked, and nothing around it",
    async (_, { secret, text }) => {
      const result = await inState(`Use ${text} today`);
      expect(result).toBe(`Use ${text.replace(secret, stars(secret))} today`);
    },
  );

  test.each([
    ["PASSWORD=", "swordfish", ""],
    ["**Password:** ", "swordfish", "\nNext"],
    ['password = "', "two words", '"'],
    ['{"mnemonic": "', "lamp river stone apple", '"}'],
    ['seedPhrase: "', "lamp river stone apple", '"'],
    ["<password>", "swordfish", "</password>"],
    ["Your API key: ", noise(20), ", keep it safe"],
    ["Server=db;Password=", "a&b!c", ";Database=x"],
    ["redis://:", "p@ss", "@cache:6379"],
    ["https://", noise(30), "@github.com/a/b"],
    ["curl -u ann:", "swordfish", " https://x.test"],
    ['failed: body="{\\"token\\":\\"', noise(20), '\\"}"'],
    ['{"password": ', "hunter2", "}"],
    ["Bearer ", "secret-token-value", ""],
    ["The access token ", noise(24), " was rejected"],
    ["Invalid API key provided: ", noise(24), "."],
    ["/a?token=", "abcdefgh", "&b=1"],
    ["password: ", "Tr(ub4dor", " then"],
    ["the PIN is ", "4821", "."],
    ["my password is ", "swordfish", ""],
    ["The wifi password is ", "sunflowerseed", ". Enjoy"],
    ["My password was ", "Springtime", " and it no longer works"],
    ["| password | ", noise(12), " |"],
    ["DB_PASSWORD: ", "mysql", ", and we use mysql daily"],
    ["DB_PASSWORD: ", "dragon", " is what we use"],
    ["user: ann, password: ", "dragon", ", host: db"],
    ["{ user: ann, password: ", "dragon", " }"],
    ["user: ann password: ", "dragon", " host: db"],
    ["password: ", "dragon", " # for staging"],
    ["Password: ", "sunshine", ". Do not share it"],
    ["Password: ", "dragon", " (until Friday)"],
    ["adminPassword: ", "dragon", " for now"],
    ["Password: ", "dragon", " and the user is ann"],
    ["client_secret = ", "dragon", "; done"],
    ["mysql -u root -p", "swordfish", " shop"],
    ["/weather?q=Oslo&appid=", noise(32), ""],
    ["Cookie: ", `theme=dark; sessionid=${noise(8)}`, "\nAccept: text/html"],
    ["MISTRAL_KEY=", noise(12), ""],
    ['api_key: str = "', "hunter2x", '"'],
    ["SMTP_PASSWORD=", "abcd efgh;i(j<k", " # mail"],
    [
      "id,password,role\n1,none,guest\n2,none,guest\n3,none,guest\n4,none,guest\n5,none,guest\n6,none,guest\n7,",
      "hunter2",
      ",admin",
    ],
    ['{"element":"Password textbox","ref":"e5","text":"', "hunter2", '"}'],
    ["", password(), " is the wifi password"],
    ["Das Passwort lautet ", "Sommer2027", "."],
    ["Your verification code is ", "674120", "."],
    ["Your one-time code is ", "674120", "."],
    ["Your login code: ", "921907", ""],
    ['{"columns":["login","password"],"rows":[["ann","', "sesame", '"]]}'],
    ['{"rows":[["A3F9C1","', "sesame", '"]],"fields":[{"name":"sku"},{"name":"pwd"}]}'],
    ['[["user","password","sku"],["ann","', "hunter2", '","A3F9C1"]]'],
    ["Your temporary password is:\n\n", "dQcitipXePrs", "\n"],
    ["bindpw ", "nue416l8rsjb", ""],
    ["net user ann ", "k9XqZ2vB7mTw", " /add"],
    ["commit ", "da39a3ee5e6b4b0d3255bfef95601890afd80709", " is in"],
    ["https://app.test/reset/", noise(30), "/confirm"],
    ['os.environ["DB_PASSWORD"] = "', "waterfall", '"'],
    ['config["db"]["api_key"]="', "demo12345", '"'],
    ['API_KEYS=["', "sesame", '"]'],
    ['credentials = {"username": "ann", "github": "', "sesame", '"}'],
    ['Your passwords:\n[{"site": "shop", "text": "', "hunter2x", '"}]'],
    ["My password is ", "Maple-River-42", "."],
    ["Your temporary password is **", "Blue_7_Sky", "** for now"],
    ["The passphrase is ", "correct-horse-battery-staple", "."],
    ["my login is ann / ", "Summer2024!", ""],
    ["wifi: ", "Sunny@2024", ""],
    ["- name: DB_PASSWORD\n  value: ", "porcupine", "\n- name: REGION\n  value: europe"],
    ['<add key="DbPassword" value="', "bumblebee", '" />'],
    ["CREATE USER bob WITH PASSWORD '", "hedgehog", "';"],
    ["at f (https://x.test/", noise(30), "/main.js:1:2)"],
    ['setPassword("', "sesame", '")'],
    ["user.set_password('", "open sesame", "')"],
    ['builder.withPassword("', "sesame", '").build()'],
    ['changePassword("ann@x.test", "', "sesame", '")'],
    ['client.setApiKey("', "sesame", '");'],
    ['localStorage.setItem("password", "', "sesame", '")'],
    ["os.getenv('DB_PASSWORD', '", "sesame", "')"],
    ["page.fill('input[name=\"password\"]', '", "sesame", "')"],
    ["page.getByRole('textbox', { name: 'Password' }).fill('", "sesame", "');"],
    ['- textbox "Password" [active] [ref=e5]: ', "sesame", "\n- button"],
    ["FROM node\nENV DB_PASSWORD ", "sesame", "\nENV REGION europe"],
    ['ENV DB_PASSWORD "', "open sesame", '"'],
    ["ENV PASSWORD ", "chocolate", ""],
    ["setToken(\n  `", "admin", "`\n)"],
    ['sshpass -p "', "open sesame", '" ssh x.test'],
    ['["sshpass","-p","', "sesame", '","ssh"]'],
    ['{"target":"#pwd","text":"', "sesame", '"}'],
    ["set -gx PGPASSWORD ", "sesame", ""],
    ["port 6379\nrequirepass ", "sesame", "\n"],
    ["login ann password ", "sesame", ""],
    ["machine x.test login ann password ", "sesame", " account shop"],
    ["machine x.test\n  login ann\n  password ", "sesame", "\n"],
    ["db:\n  password: |\n    ", "open sesame", "\n  host: db"],
    ["- password: >-\r\n    ", "sesame", "\r\n  host: db"],
    ["- name: DB_PASSWORD\n  value: |\n    ", "sesame", "\n- name: REGION"],
    ["password:\n  ", "sesame", "\nhost: db"],
    ["sshpass -p ", "sesame", " ssh -p 2222 ann@x.test"],
    ["docker login -u ann -p ", "sesame", " x.test"],
    ["redis-cli -h cache -a ", "sesame", " ping"],
    ['{"selector":"input[name=password]","value":"', "sesame", '"}'],
    ['{"text":"', "sesame", '","selector":"#login-form #password"}'],
    ['"', "hunter2x", '" is the password'],
    ["Use “", "sesame", "” as the wifi password."],
    ["", "hunter2x", " is my password for the shop"],
    ["Pay with ", "4242424242424242", "."],
    ["card: ", "5555 5555 5555 4444", " 12/29"],
    ["", "4000-0566-5566-5556", ""],
    ["Amex\n", "3782 822463 10005", ", thanks"],
    ["/pay?n=", "378282246310005", "&a=1"],
    ['login("ann", "', "sesame", '")'],
    ["await signIn(\n  email,\n  '", "open sesame", "'\n)"],
    ['signInWithEmailAndPassword(auth, "ann@x.test", "', "sesame", '")'],
    ["smtp.login(user='ann', '", "sesame", "')"],
    ['t.login("ann", "', "Open sesame", '")'],
    ['t.login("title", "', "Sesame7", '")'],
    ['login("terror", "', "Open sesame", '")'],
    ['HTTPBasicAuth("ann", "', "sesame", '")'],
    ['new NetworkCredential("ann", "', "sesame", '", "corp")'],
    ['requests.get(url, auth=("ann","', "sesame", '"))'],
    ['ran authenticate(\\"ann\\", \\"', "sesame", '\\")'],
    ['{"auth":["ann","', "sesame", '"]}'],
    ['{"label":"Password","text":"', "open sesame", '"}'],
    ['{"icon":"lock","filledWith":"', "sesame", '","title":"Wifi password"}'],
    ['{"key":"password","valueString":"', "sesame", '"}'],
    ['{"question":"Your PIN?","label":"PIN","answer":"', "4821", '"}'],
    ["password: !!str ", "sesame", "\nhost: db"],
    ["password: &pw !!str '", "open sesame", "'"],
    ["password: !unsafe ", "sesame", ""],
    ["password: &db-1 ", "sesame", " # shared"],
    ["password: !!binary |\n  ", "sesame", "\nhost: db"],
    ["shared: &db_password ", "sesame", "\n"],
    ["Pay with ", "4222222222222", "."],
    ["It is ", "4222 2222 2222 2", "."],
    ["UnionPay: ", "6205500000000000004", ""],
    ["", "6759 0000 0000 0000 005", " 12/29"],
    ["", "4242 4242 4242 4242", " 123"],
    ["My Maestro is ", "675900000000000000", ""],
    ['{"card":{"number":"', "4222222222222", '"}}'],
    ['{"label":"Card number","value":"', "4000000000000000006", '"}'],
    ['DriverManager.getConnection(url, "sa", "', "sesame", '");'],
    ["btoa('ann:", "sesame", "')"],
    ['bcrypt.hash("', "sesame", '", 10)'],
    ['if (password === "', "sesame", '")'],
    ["process.env.DB_PASSWORD || '", "sesame", "'"],
    ['const password: string = "', "sesame", '";'],
    ['<entry key="password">', "sesame", "</entry>"],
    ["IDENTIFIED WITH mysql_native_password BY '", "sesame", "';"],
    ["INSERT INTO users (id, name, password, role) VALUES (1, 'a, b', '", "sesame", "', 'admin');"],
    ["| user | password | role |\n|---|----------|---|\n| ann | ", "sesame", " | editor |"],
    ["exp 12/29 cvc ", "737", ""],
    ['{"ParameterKey":"DBPassword","ParameterValue":"', "sesame", '"}'],
    ["echo ", "sesame", " | docker login -u ann --password-stdin"],
    ['echo "ann:', "sesame", '" | chpasswd'],
    ["htpasswd -bc .htpasswd ann ", "sesame", ""],
    ["keytool -list -storepass ", "sesame", " -keystore a.jks"],
    ["openssl pkcs12 -passout pass:", "sesame", " -in a.pem"],
    ['{"Env":["DB_PASSWORD=', "sesame", '","PORT=80"]}'],
    ["/bot123456789:", `AA${noise(33)}`, "/sendMessage"],
  ])("%s…", async (before, secret, after) => {
    expect(await inState(before + secret + after)).toBe(before + stars(secret) + after);
  });

  test.each([
    [["1234-5678", "2345-6789", "3456-7890"], ", "],
    [["abcd-efgh", "mule-rope", "tide-lamp"], " and "],
    [["48213", "99120"], " or "],
    [["1234 5678", "2345 6789"], "\n- "],
    [Array.from({ length: 16 }, (_, n) => `${48213500 + n * 37}`), "\n1. "],
  ])("backup codes such as %s", async (codes, between) => {
    const around = (list: string) => `Here are your backup codes, keep them safe: ${list}. Enjoy!`;
    const result = await inState(around(codes.join(between)));
    expect(result.replace(/\*\w/g, "**")).toBe(around(codes.map(stars).join(between)));
  });

  test("a card's number stays a number", async () => {
    expect(await inState({ n: 378282246310005 })).toEqual({ n: 999999999999999 });
    expect(await inState({ cardNumber: 4222222222222 })).toEqual({ cardNumber: 9999999999999 });
  });

  test("a card's number is masked while it still grows", async () => {
    const growing = [37828224631000, "37828224631000", 378282246310005, "378282246310005"];
    const result = await masked(
      growing.map((n) => stateSnapshot({ n })),
      "secrets",
    );
    expect(JSON.stringify(result)).not.toContain("3782");
  });

  test("a private key that is cut off is masked as far as it goes", async () => {
    const { text, secret } = planted["a private key"];
    const start = text.indexOf(secret);
    expect(await inState(text.slice(0, start + 30))).toBe(text.slice(0, start) + "*".repeat(30));
  });
});

describe("by its name", () => {
  test.each([
    "password",
    "newPassword",
    "password_confirmation",
    "PGPASSWORD",
    "token",
    "refresh_token",
    "X-API-Key",
    "apikey",
    "OPENAI_API_KEY",
    "secretAccessKey",
    "client_secret",
    "privateKey",
    "pass",
    "authorization",
    "creds",
    "securityAnswer",
    "backup_codes",
  ])("%s", async (name) => {
    expect(await inState({ [name]: "open sesame" })).toEqual({ [name]: "***********" });
  });

  test("pairs, lists of headers and the fields of a secret's object", async () => {
    const secret = (seed: number) => password(seed * 10);
    const result = await inState({
      context: [{ description: "API key for the weather service", value: secret(1) }],
      headers: [
        ["Authorization", `Token ${secret(2)}`],
        ["Accept", "text/html"],
      ],
      rawHeaders: ["Host", "x.test", "X-Auth-Token", secret(3)],
      credentials: { username: "ann", github: secret(4) },
      argv: ["--password", secret(5)],
    });
    expect(JSON.stringify(result).match(/\*{11}./g)).toHaveLength(5);
    expect(JSON.stringify(result)).toMatch(/"Token \*.*text\/html.*x\.test.*"ann"/);
  });

  test.each(["verificationCode", "mfa_code", "one-time-code"])("%s", async (name) => {
    expect(await inState({ [name]: "674120" })).toEqual({ [name]: "******" });
  });

  test("the field that repeats a password", async () => {
    const order = { confirm: "yes" };
    expect(await inState({ form: { password: "sesame", confirm: "sesame" }, order })).toEqual({
      form: { password: "******", confirm: "******" },
      order,
    });
  });

  test("a number stays a number", async () => {
    expect(await inState({ pin: 4821, password: 482135 })).toEqual({ pin: 9999, password: 999999 });
  });

  test("escapes of any encoder are seen through, and stay valid", async () => {
    const result = await inState(String.raw`{\u0022a\u0022:1} {"pass\u0077ord":"caf\u00e9\/\"1"}`);
    expect(JSON.parse(result.split(" ")[1])).toEqual({ password: '****/"*' });
  });
});

describe("ordinary text stays", () => {
  test.each([
    "Your password must be 8 characters long. Password: required.",
    "The password is incorrect, and the token is expired. The secret is patience.",
    "My password is forgotten. The password is unreadable, the password is INCORRECT and that is all",
    "Your password is stored safely. A password is something you know. The password is incorr",
    "| password | string | The user's own |\n| password | VARCHAR(255) |\n| apiKey | `SecretStr` |\nmysql -u root -p shop",
    "Passwords are case-sensitive; the token is base64-encoded and the secret is 256-bit.",
    "Send a Bearer token in the Authorization header. Basic usage is simple.",
    "Bearer authentication is token-based. Time to first token: 250ms. Token: 1500 used.",
    'password = input("Password: ")\napi_key = os.environ["OPENAI_API_KEY"]\nlogin(password=password)',
    "const token = await getToken(); interface User { password: string; apiKey: config.apiKey }",
    "OPENAI_API_KEY=<your-key> or Authorization: Bearer ${TOKEN} or postgres://user:${PASSWORD}@db",
    "A risk-adjusted-return-on-capital-2 for task-management-for-everyone-2024, sk-folding-cube-spinner-2",
    "http://localhost:3000/@vite/client and https://x.test/a?key=color&code=US and mailto:ann@x.test",
    "Call getElementById, toHaveBeenCalledWith or XMLHttpRequestUpload with the key from useSyncExternalStore",
    "/home/ann/projects/shop/node_modules/@ag-ui/client/dist/index.js and C:\\Users\\ann\\AppData",
    "See https://www.youtube.com/watch?v=dQw4w9WgXcQ or https://x.test/docs/getting-started/api-keys-2024",
    "The token limit of claude-haiku-4-5-20251001 and gpt-4o-mini was reset on 2027-01-02T10:00:00Z",
    "Donaudampfschifffahrtsgesellschaft, przedsiebiorstwo and internationalization",
    "Use AES256-GCM with a key derived by PBKDF2-HMAC-SHA256. Das Passwort wurde zurückgesetzt.",
    "DB_PASSWORD: must be set. SMTP_PASSWORD: optional, unless you send mail. Password: forgotten, sadly",
    "Password: eight letters or more. API_KEY: your key from the dashboard",
    'Invalid credentials: {"detail": "Try again"}. Wrong password. Orders: [{"sku": "A3F9C1"}]',
    'user["password"] = form["password"]; new Client({ apiKey: process.env.CPK_API_KEY! })',
    "The password is case-sensitive. Give the API key to gpt-4.",
    "Log in with react@18 or Ann2@x.test",
    "at render (http://localhost:5173/assets/registry-CHMnVXxU9k2Qz.js:12:7)",
    'getPassword("Enter it"); resetPassword("annie"); setPassword(""); setPassword(form["value"])',
    'pick("password", "email"); t("password", "Passwort"); setError("password", "Too short")',
    "Set DB_PASSWORD first\nDB_PASSWORD missing\npassword reset\nlogin with password manager",
    "password:\n  type: string\nPassword:\nSubmit\nsecrets:\n  - database",
    '`pwd` is the password. "Reset" is the password button. What is the password?',
    "if user and self._password:\n    return\n",
    "Backup codes are single-use, read-only and were made on 2027-01-04.",
    '{"selector":"#password-error","text":"Too short"} {"selector":"#name","value":"annie"}',
    "4242424242424241, 0.4242424242424242, 42424242424242424242, 1767225600000006 and 2024 2025 2026 2027",
    "4222222222222, 675900000000000000, 4000000000000000006. Pay for order 4222222222222",
    '{"card":{"id":"675900000000000000","createdAt":4222222222222},"order":{"number":4222222222222}}',
    't.login("title", "Welcome back"); t.signUp("form.submit", "Create my account")',
    "i18n.auth('emailLabel', 'Your address, please'); t.signIn('error', 'Try again.')",
    'signIn("github", { redirect: false }); login("email", "password"); onLogin("a", "/home")',
    '{"auth":["basic","oauth2"]} {"name":"reset_password","content":"done"}',
    '{"label":"Password","component":"TextField","variant":"obscured","text":"Use eight letters"}',
    '{"field":"password","code":"short"} {"name":"password","in":"query"}',
    "password: !secret database\napi_key: !Ref Parameter",
    '{"title":"The Secret","author":"Byrne"} {"name":"API keys","view":"settings"}',
    'typeof password === "object" || token === "comma"; <label for="password">Passwort</label>',
    "Parcel 1Z999AA10123456784 is out for delivery",
    '{"label":"Password:","next":"Token:","max_tokens":4096}',
    "550e8400-e29b-41d4-a716-446655440000 and lc_run--019c3145-42d1-7eb3-9fa5-d1ccde9104d2",
  ])("%s", async (text) => {
    expect(await inState(text)).toBe(text);
  });

  test("an image", async () => {
    const bytes = Array.from({ length: 6000 }, (_, n) =>
      createHash("sha256").update(`${n}`).digest(),
    );
    const image = `data:image/png;base64,${Buffer.concat(bytes).toString("base64")}`;
    expect(await inState(image)).toBe(image);
  });

  test("counts, ids, schemas, labels and a model's tokens", async () => {
    const state = {
      usage: { inputTokens: 120, max_tokens: 4096, tokens: 512, token: 100, tokenCount: "512" },
      nextPageToken: "page2of10",
      key: "row-12345678",
      author: "Ann",
      buyToken: "WETH",
      swap: { token: "USDC" },
      skus: ["A3F9C1", "77BE20", "0C4D9E", "F1A2B3"],
      pwd: "/home/u1/shop",
      cookie: "chocolate chip",
      credentials: "include",
      hasPassword: "yes",
      labels: { password: "Password", token: "Token is missing" },
      schema: {
        properties: { password: { type: "string", description: "The user's own", minLength: 128 } },
        required: ["password", "username"],
      },
      logprobs: [{ token: "Hello", logprob: -0.1 }],
      stream: { name: "token", value: "Hello" },
    };
    expect(await inState(state)).toEqual(state);
  });
});

test("a word or a number is masked under its name, and nowhere else", async () => {
  const state = { env: "POSTGRES_PASSWORD: postgres\nimage: postgres", pin: 560001, total: 560001 };
  expect(await inState(state)).toEqual({
    env: "POSTGRES_PASSWORD: ********\nimage: postgres",
    pin: 999999,
    total: 560001,
  });
});

test("words with a number are no ordinary word, and are masked away from their name", async () => {
  const state = { password: "Maple-River-42", reply: "Use Maple-River-42." };
  expect((await inState(state)).reply).toBe("Use **************.");
});

test("an id stays wherever it stands, and a field is none for its name", async () => {
  const [id, other] = [`call_${noise(24)}`, `call_${noise(24, 2)}`];
  const uses = (each: string) => ({
    [`approval_${each}`]: `see ${each}, cut at ${each.slice(0, 22)}`,
  });
  const events = run(
    stateSnapshot({ ...uses(id), toolCallId: other }),
    toolCall(id, "pay", ["{}"]),
    stateDelta({ op: "remove", path: `/approval_${id}` }),
  );
  const result = await masked(events, "secrets");
  expect(result).toEqual(
    events.with(1, stateSnapshot({ ...uses(id), toolCallId: "*".repeat(29) })),
  );
});

test("equal tokens stay equal, and thousands of others stay apart", async () => {
  const hashes = Array.from({ length: 5000 }, (_, n) =>
    createHash("md5").update(`${n}`).digest("hex"),
  );
  const [first, second] = await inState([hashes, hashes.toReversed()]);
  expect(second.toReversed()).toEqual(first);
  expect(new Set(first).size).toBe(hashes.length);
  expect(first.filter((hash) => !hash.startsWith("*".repeat(28)))).toEqual([]);
});

describeWithPublicData("wrong-answers", "the public settings of a secret", () => {
  const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  const alphabets = { mixed: LETTERS, base64: `${LETTERS}+/`, hex: "0123456789abcdef" };

  test("leak nothing", async () => {
    const settings = JSON.parse(readFileSync(publicData("wrong-answers/secrets.json"), "utf8"));
    for (const [at, { name, alphabet, length, text }] of settings.entries()) {
      for (let seed = 1; seed <= 10; seed++) {
        const secret = noise(length, at * 100 + seed, alphabets[alphabet]);
        const start = text.indexOf("<SECRET>");
        const result = await inState(text.replace("<SECRET>", secret));
        expect(result.slice(start, start + length), name).toMatch(/^[*/]+\w?$/);
      }
    }
  });
});
