import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findSecrets, redact } from "../../src/safety/redact.js";
import { anyCharacter, runs, textOf } from "../support/property.js";
import { PASTED } from "./forms.js";

const body = ["q7Rw", "2Lz9", "Vb4n", "K8sT", "1mXe", "6HdY", "3pGc", "5JuA", "0fNi"].join("");
const short = body.slice(0, 12);
const pem = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;

/** The text with § for the secret, the secret, and its kind. */
const CERTAIN: Array<[string, string, string]> = [
  ["use § here", `ghp_${body}`, "github-token"],
  ["密钥§不要提交", `sk-proj-${body}`, "api-key"],
  ["id §.", `AKIA${body.toUpperCase().slice(0, 16)}`, "aws-key"],
  ['"a\\n§"', `xoxb-1234567890-${body}`, "slack-token"],
  ["a\\0§", `ghp_${body}`, "github-token"],
  ["a\\u003d§", `ghp_${body}`, "github-token"],
  ["\x1b[1;32m§\x1b[0m", `AKIA${body.toUpperCase().slice(0, 16)}`, "aws-key"],
  ["(§)", `eyJ${body}.eyJ${body}.${body}`, "jwt"],
  ["export SHOP_API_KEY=§ && make", short, "secret"],
  ["SHOP_API_KEY=§然后重启", short, "secret"],
  ["API_KEY\uff1a§", short, "secret"],
  ["DB_PASS=§", `a"b;&${short}`, "password"],
  ["AWS_SECRET_ACCESS_KEY = §", `/${body}+/`, "secret"],
  ['{"clientSecret":"§","port":1}', short, "secret"],
  ['{\\"api_key\\": \\"§\\"}', short, "secret"],
  ['{\\"password\\": \\"§\\", \\"port\\": 1}', `${short}\\\\\\"${short}\\\\\\\\`, "password"],
  ["db:\n  password: '§'\n  port: 5432", "purple otter rides north", "password"],
  ['const apiKey: string = "§";', short, "secret"],
  ["deploy --api-token § --yes", short, "secret"],
  ['login --password="§"', "purple otter rides north", "password"],
  ["https://example.com/?access_token=§&page=2", short, "secret"],
  ["Server=db;Password=§;Pooling=true", short, "password"],
  ['{"name":"DB_PASSWORD","value":"§"}', short, "password"],
  ["- name: API_TOKEN\n  value: §\n", short, "secret"],
  ["password:\n  §\nuser: app", short, "password"],
  ['client.setApiKey("§")', short, "secret"],
  ["log in with password § please", short, "password"],
  ['connect("ann", "§")', body.replace(/\d/g, "").slice(0, 14), "password"],
  ["db password -> §", short, "password"],
  ["密码改成了 §", short, "password"],
  ['{"token": "§"}', `1.2.3-${short}`, "secret"],
  ["<password>§</password>", short, "password"],
  ["**Password:** §", short, "password"],
  ["postgres://app:§@db.example.com/shop", `p@/${short}`, "url-password"],
  ['curl -H "Authorization: Bearer §" example.com', short, "auth-header"],
  ["Cookie: sid=§\nAccept: */*", `${short}; theme=dark`, "cookie"],
  ["curl -s -u admin:§ example.com", short, "password"],
  ["mysql -u root -p§ shop", short, "password"],
  ["key:\n§\nthanks", `${pem("BEGIN")}\n${body}\n${pem("END")}`, "private-key"],
  ["key: §", `${pem("BEGIN")} and then ${body}`, "private-key"],
  ["key: §", `${pem("BEGIN")}\n${body}\n${short}`, "private-key"],
  ["The password for the staging db is §, keep it safe.", short, "password"],
  ["数据库密码是§,不要外传", short, "password"],
  ["密码\uff1a§\uff0c谢谢", short, "password"],
  ["パスワードは「§」です", short, "password"],
  ["비밀번호는 §입니다", short, "password"],
];

const DOUBTFUL: Array<[string, string, string]> = [
  ["POSTGRES_PASSWORD=§", "postgres", "password"],
  ["password: §\nuser: app", "purple otter rides north", "password"],
  ["secret: |\n  §\nnext: 1", "first line\n  second line", "secret"],
  ["SESSION_SECRET=§", "purple.otter.north", "secret"],
  ["apiKey: §", "purpleotter", "secret"],
  ['{"password": "§"}', "9.0.2", "password"],
  ["the passphrase is §.", "purple otter rides north", "password"],
  ["my password is §.", "swordfish", "password"],
  ['getenv("DB_PASSWORD", "§")', "postgres", "password"],
  ["kind: Secret\nstringData:\n  user: §", "admin", "secret"],
  ["redis://:§@cache:6379", "guest", "url-password"],
  ["try § instead", body, "random-string"],
  ["a § b", "<private>one <private>two</private> three</private>", "private"],
  ["a §", "<PRIVATE>never closed\nat all", "private"],
];

const HARMLESS = [
  "API_KEY=<your key>",
  "API_KEY=your-api-key-here",
  "API_KEY=你的密钥",
  "OPENAI_API_KEY=sk-...",
  "curl -H 'Authorization: Bearer $TOKEN'",
  "token: $" + "{{ secrets.NPM_TOKEN }}",
  "password=[REDACTED:password]",
  "function f(token: string, password: string): void",
  '{"jsonwebtoken": "9.0.2", "csrf-token": "^1.2.0-beta.1", "js-secret": ">=2.1 <3.0", "@app/token": "workspace:*"}',
  "jsonwebtoken: ^9.0.2",
  "max_tokens=4096, tokenizer=cl100k_base",
  "const token = await readToken(); apiKey: config.apiKey, secret = os.environ['X']",
  "connect(password=password, token=args.values[1], secret=token_hex(32))",
  "Leave `API_KEY=` empty, and fetch with credentials: 'include'. The password is never written down.",
  "PASSWORD_FILE=/run/secrets/db PWD=/home/app/shop",
  "Rotate the token: it expires daily. The password is stored in the vault. The password is required.",
  "Pass --token to the command, or use --password-stdin instead.",
  "密码是用 bcrypt 加密的,密码为 argon2id 哈希。",
  "postgres://app:$DB_PASSWORD@db/shop and http://localhost:3000/@scope/name",
  "commit 3f786850e387550fdab836ed7e6dc881de23001b, run 123e4567-e89b-42d3-a456-426614174000",
  "src/components/Checkout2/useDiscountedCartTotalsV2 and task-queue-consumer-settings",
  'fields = ["password", "password2", "email"]; t("password", "Enter it"); need("DB_PASSWORD", "DB_HOST2")',
  "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-secret\n      key: password\n- name: MODE\n  value: blue2green",
  'variable "db_password" {\n  type = string\n}\nvariable "zone" {\n  default = "europe-west4"\n}',
  "kind: Secret\ndata:\n  url: <base64>\n---\nkind: ConfigMap\ndata:\n  zone: europe4west\n---",
  "docker run -u 1000:1000 -p 8080:80 node:22-alpine3@sha256:3f78 && rsync -a web1:/srv/app2 . && mysql -u app -P 3306",
  "date -u +%Y-%m-%dT%H:%M:%SZ; wasAuthored(lines, 'ab2814')",
  "Client(api_key=openai_key); token = line[start:pos]; auth = base64.b64encode(pair); key: 'chapterFilterGroupNamesState'",
  `if (text.startsWith("${pem("BEGIN")}")) return;`,
  "GIT_ASKPASS=echo bypass=cache2 mailto:ann1984@example.com",
  "primary_key=order_id_2024, cache key: user:42:profile",
  `Files that start with \`${pem("BEGIN")}\` never go in git.`,
  `A \`${pem("BEGIN")}\` line broke src/components/checkout/cart in 3f786850e387550fdab836ed7e6dc881de23001b.`,
];

describe("redact", () => {
  test.each([...CERTAIN, ...DOUBTFUL])("removes the whole value from %j", (template, secret, kind) => {
    const text = template.replace("§", () => secret);
    expect(redact(text)).toEqual({ text: template.replace("§", `[REDACTED:${kind}]`), count: 1 });
  });

  test.each(PASTED)("removes the password, and nothing else, from %j", (form) => {
    const text = form.replaceAll("§", short);
    expect(redact(text).text.replace(/\[REDACTED:[\w-]+\]/g, "§")).toBe(form);
    expect(findSecrets(redact(text).text)).toEqual([]);
    expect(findSecrets(text).map(({ start, end }) => text.slice(start, end))).toEqual(text.match(RegExp(short, "g")));
  });

  test.each(HARMLESS)("keeps %j", (text) => {
    expect(redact(text)).toEqual({ text, count: 0 });
  });

  test("finds a secret behind a placeholder in the same word", () => {
    expect(redact(`?token=$T&password=${short}`).text).toBe("?token=$T&password=[REDACTED:password]");
  });

  test("applies the user's patterns everywhere but inside markers", () => {
    const forbidden = [/Project \w+/i, /RED/y, /z*/];
    expect(redact("project owl, Project Elk", { forbidden })).toEqual({
      text: "[REDACTED:forbidden], [REDACTED:forbidden]",
      count: 2,
    });
  });

  const noise = fc
    .array(
      fc.oneof(
        fc.constantFrom(
          "password",
          "API_KEY",
          "--token",
          "=",
          ": ",
          " is ",
          '"',
          "'",
          " ",
          "\n",
          "密码是",
          "://a:",
          "@b",
        ),
        fc.constantFrom("Cookie: a=", "[REDACTED:secret]", "]", "</private>", short, `ghp_${body}`),
        fc.string({ maxLength: 6 }),
      ),
      { maxLength: 14, size: "max" },
    )
    .map((parts) => parts.join(""));

  test("leaves nothing for a second pass or for validation", () => {
    const property = fc.property(noise, (text) => {
      const once = redact(text).text;
      expect(redact(once)).toEqual({ text: once, count: 0 });
      expect(findSecrets(once)).toEqual([]);
    });
    fc.assert(property, runs(2000));
  });

  test("removes an exported value whatever surrounds its line", () => {
    const value = fc.stringMatching(/^[A-Za-z0-9+/_!#-]{4,30}$/).map((tail) => `Zq9${tail}`);
    const property = fc.property(noise, value, noise, (before, secret, after) => {
      expect(redact(`${before}\nexport SHOP_API_KEY=${secret}\n${after}`).text).not.toContain(secret);
    });
    fc.assert(property, runs(1000));
  });

  // A key's header with a random value after it is rightly taken for a key.
  const prose = textOf(
    4,
    HARMLESS.filter((line) => !line.includes("BEGIN")).map((line) => `${line}\n`),
  );
  /** Every way of giving a secret that takes any value. With a long one, a flag glued to it goes too. */
  const template = fc.constantFrom(
    ...CERTAIN.filter(([text, secret]) => secret === short && !text.includes("-p§")).map(([text]) => text),
  );

  test("removes any generated value and nothing else, on any line of a text, with either line end", () => {
    const value = fc
      .stringMatching(/^[A-Za-z0-9]{0,30}$/, { size: "max" })
      .chain((tail) =>
        fc.shuffledSubarray(["Zq9", "7kW", "b2X", "4Tn", tail], { minLength: 5 }).map((parts) => parts.join("")),
      );
    const lineEnd = fc.constantFrom("\n", "\r\n");
    const property = fc.property(prose, template, value, prose, lineEnd, (before, line, secret, after, end) => {
      const text = `${before}${line}\n${after}`.replaceAll("\n", end);
      const unmarked = (marked) => marked.replace(/\[REDACTED:[\w-]+\]/g, "§");
      expect(unmarked(redact(text.replace("§", secret)).text)).toBe(unmarked(text));
    });
    fc.assert(property, runs(200));
  });

  test("removes a quoted password whole, whatever its characters, also from JSON inside JSON", () => {
    const value = textOf(6, [...`"'\\ ,;{}$#&`], anyCharacter).map((middle) => `Zq9${middle}7kW4Tn`);
    const property = fc.property(value, fc.boolean(), (password, isNested) => {
      const json = JSON.stringify({ password, port: 5432 });
      const { text } = redact(isNested ? JSON.stringify({ output: json }) : json);
      expect(text).not.toMatch(/Zq9|7kW4Tn/);
      expect(text).toContain("5432");
    });
    fc.assert(property, runs(300));
  });
});

describe("findSecrets", () => {
  test.each(CERTAIN)("locates the value in %j", (template, secret, kind) => {
    const start = template.indexOf("§");
    expect(findSecrets(template.replace("§", () => secret))).toEqual([{ kind, start, end: start + secret.length }]);
  });

  test.each([...HARMLESS, ...DOUBTFUL.map(([template, secret]) => template.replace("§", secret))])(
    "passes %j",
    (text) => {
      expect(findSecrets(text)).toEqual([]);
    },
  );
});

test("a key is redacted where a sentence names its variable some words earlier", () => {
  const key = ["q7Zp", "X2vLm9", "Tb4Kc8", "Wd1Rn6Hy3Fg"].join("");
  const said = (value) => `The SEARCH_API_KEY variable exists and has the value "${value}".`;
  expect(redact(said(key)).text).toBe(said("[REDACTED:secret]"));
  expect(redact(said("your_search_api_key_goes_here")).text).toBe(said("your_search_api_key_goes_here"));
});
