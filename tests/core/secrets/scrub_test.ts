/** Every secret here is made up, and those with a well-known shape are put together from pieces. */
import assert from "node:assert/strict";
import { secretsOfCommand, secretsOfVariable } from "../../../core/secrets/known.ts";
import { countingTags, scrubberOf } from "../../../core/secrets/scrub.ts";

const RANDOM = "q8Zk" + "3vTn" + "0bXw" + "7LpR" + "2mYc" + "9dHs";
const WEAK = "hunter" + "22";
const edge = (word) => `-----${word} RSA ` + "PRIVATE KEY-----";
const hidden = (text, path = "", known = []) =>
  scrubberOf(known)(text, path).replace(/\[masked:\w+\]/g, "§");

Deno.test("a secret is masked where it stands, and nothing around it", () => {
  for (
    const [path, value, ...forms] of [
      [
        "a.py",
        WEAK,
        'PASSWORD = "§"',
        'SECRET_KEY = (\n    "§"\n)',
        "db_password: str = '§'  # old",
        'connect(user="app", passwd="§")',
        'if password == "§":',
        'os.environ["API_KEY"] = "§"',
        'os.getenv("DB_PASSWORD", "§")',
        'URL = "postgres://app:§@db/prod"',
        'URL = "redis://:§@db"',
        'DSN = "Server=db;Password=§;Port=1"',
        String.raw`BODY = "{\"password\": \"§\"}"`,
      ],
      ["a.ts", WEAK, "const clientSecret = `§`;", 'env.PASSWORD ?? "§"', 'db.setPassword("§")'],
      ["a.go", WEAK, 'password := "§"', 'var password string = "§"'],
      ["a.c", WEAK, '#define WIFI_PASSWORD "§"'],
      ["a.xml", WEAK, "<password>§</password>", '<add key="ApiKey" value="§"/>'],
      ["a.py", "django-insecure-a$(9%s" + "x^2k@+*q(7", "SECRET_KEY = '§'"],
      ["", "letmein", "HOME=/\nDB_PASSWORD=§\n"],
      ["a.json", "letmein", '{"password": "§", "user": "app"}'],
      ["a.py", "correct horse battery staple", 'PASSPHRASE = "§"'],
      [
        "a.yml",
        "letmein",
        "db:\n  password: § # old\r\n",
        "  - DB_PASS=§",
        "password: >-\n  §\n",
        "- name: DB_PASSWORD\n  value: §\n",
      ],
      ["a.sh", WEAK, "PASSWORD=§ make install now"],
      ["a.py", "Blue Sky 42!", 'PASSWORD = "§"'],
      ["a.yml", "correct horse battery staple", "password: §", "password: § # old"],
      ["a.properties", "$ecr3t" + "Pa55", "db.password=§"],
      ["a.py", "Xk9/" + "mP2vLq8z", 'DB = "postgres://app:§@db/prod"'],
      ["a.py", "letmein", 'DSN = "root:§@tcp(db:3306)/app"', 'get(url, auth=("admin", "§"))'],
      ["a.sql", "letmein", "CREATE USER a WITH PASSWORD '§';", "CREATE USER a IDENTIFIED BY '§';"],
      ["a.xml", "letmein", "<password>§</password>"],
      ["Dockerfile", "letmein", "ENV DB_PASSWORD §", "RUN mysql -u root -p§ db"],
      ["", "letmein", "sshpass -p § ssh a", "docker login -u a -p §", "redis-cli -h b -a §"],
      ["a.properties", "p;a(ss)&1", "spring.datasource.password=§"],
      ["Dockerfile", WEAK, "ENV A=1 DB_PASSWORD=§", "RUN curl -u me:§ x", "RUN x --password § y"],
      [
        "",
        RANDOM,
        "token=§&a=1",
        "AUTH_HEADER=§",
        "Authorization: Bearer §",
        'key: "§"',
        "https://§@host/a",
      ],
      ["a.py", `ghp_${RANDOM}`, "# §", 'f("§")', String.raw`"a\n§"`],
      ["a.py", `sk-ant-${RANDOM}`, "§"],
      ["a.py", "AKIA" + "Q".repeat(16), "§."],
    ]
  ) {
    for (const form of forms) assert.equal(hidden(form.replace("§", value), path), form);
  }
});

Deno.test("code that speaks of secrets is left as it is", () => {
  for (
    const [path, ...lines] of [
      [
        "a.py",
        'password = request.form["password"]',
        "password = password1",
        "secret_key = base64.b64decode(raw)",
        "connect(password=args.password2, token=token_v2)",
        'api_key = os.environ["OPENAI_API_KEY"]',
        'AUTH_HEADER = "X-Api-Key"',
        "# the library identified by 'name'",
        'KEY_ENV = "OPENAI_API_KEY"',
        'url = f"postgres://{user}:{password}@db"',
        'RESET_PASSWORD = "reset-password"',
        'fields = ["password", "email"]',
        'eos_token = "<|endoftext|>"',
        'def sign(private_key: "_RSAPrivateKey"):',
        'password_file = "/run/secrets/db"',
        'password = getpass("Password: ")',
        `BEGIN = "${edge("BEGIN")}"\nis_a_rather_long_function_name(x)\nEND = "${edge("END")}"`,
      ],
      [
        "a.ts",
        "token: string;",
        "password: Uint8Array,",
        'if (typeof password === "string" && token === "identifier") {',
        'credentials: "same-origin",',
        'password: "Enter your password",',
        '{ key: "ArrowDown", cacheKey: "user-profile-v2" }',
        "authorization: `Bearer ${token}`,",
        'class="task-list-item-checkbox-with-a-long-name"',
      ],
      ["a.yml", "token: ${{ secrets.TOKEN }}", "id-token: write", "secret:\n  secretName: db"],
      ["a.sh", "mysql -p db", 'mysql -p"$PW"', "mysql -p$1", "docker run mysql -p 3306:3306"],
      ["a.sh", "curl http://localhost:8080/packages/a@b", "mkdir -p mysql && ls -pa"],
      ["a.yml", "password: the password of the user"],
      [
        "",
        "BenchmarkAuth/token=jwt256-8 1",
        "time_per_token: 12.345ms",
        '"ms_per_token":"1.23e-05"',
      ],
      ["a.sh", "PASSWORD=$1", 'TOKEN="$(cat token)"', "API_KEY=your-key-here"],
    ]
  ) {
    for (const line of lines) assert.equal(hidden(line, path), line);
  }
});

Deno.test("each line of a private key is masked, however it is written", () => {
  for (const joint of ["\n", "\r\n    ", "\\n", '\\n" +\n  "', "\n# ", " "]) {
    const key = (line, last) => [edge("BEGIN"), line, line, last, edge("END"), "x = 1"].join(joint);
    assert.equal(hidden(key(RANDOM.repeat(2), "AbQ="), "a.py"), key("§", "§"));
  }
});

Deno.test("a variable's secret is masked wherever it stands, even encoded or cut short", () => {
  const known = Object.entries({
    MY_TOKEN: RANDOM,
    DB_PASSWORD: 'a "b"/c&d',
    DATABASE_URL: `mysql://app:${WEAK}@db`,
    SMTP_PASSWORD: "tiger7",
    PWD: "/home/me",
    SSH_AUTH_SOCK: "/tmp/agent.12",
    TOKENIZERS_PARALLELISM: "disabled",
    POSTGRES_PASSWORD: "postgres",
    OPENAI_API_KEY: "ollama",
  }).flatMap(([name, value]) => secretsOfVariable(name, value));
  const secrets = [
    RANDOM,
    RANDOM.slice(0, 18),
    btoa(RANDOM),
    'a \\"b\\"/c&d',
    "a%20%22b%22%2Fc%26d",
    "tiger7",
    WEAK,
  ];
  for (const secret of secrets) assert.equal(hidden(`saw ${secret}.`, "", known), "saw §.");
  const plain = "/home/me /tmp/agent.12 disabled postgres ollama";
  assert.equal(hidden(plain, "", known), plain);
});

Deno.test("a command's secrets are masked in it, and a short one only there", () => {
  const command =
    `PW=abc API_KEY='a long one' t --token ${WEAK} --key name --max-tokens 100 --secret=$S abc`;
  const known = secretsOfCommand(command);
  assert.equal(
    hidden(command, "", known),
    "PW=§ API_KEY='§' t --token § --key name --max-tokens 100 --secret=$S abc",
  );
  assert.equal(hidden(`${WEAK} abc a long one`, "", known), "§ abc §");
});

Deno.test("equal secrets get one mask, different ones two, and a mask is not masked again", () => {
  const [one, two] = [1, 2].map((n) => `password = "${WEAK}${n}"`);
  assert.equal(scrubberOf()(one), scrubberOf()(one));
  assert.notEqual(scrubberOf()(one), scrubberOf()(two));
  const counted = scrubberOf([], countingTags())([one, two, one].join("\n"));
  assert.deepEqual(counted.match(/masked:\d/g), ["masked:1", "masked:2", "masked:1"]);
  assert.equal(scrubberOf()(counted), counted);
});
