// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code
import { describe, expect, test } from "vitest";
import { checkCitation } from "../../../src/store/cite/check.js";
import { parseCitation } from "../../../src/store/cite/citation.js";

const check = (content, citation) => checkCitation(() => Buffer.from(content), citation);
function cite(content, typed) {
  const result = check(content, parseCitation(typed));
  if (result.state === "gone") throw new Error(`${typed} was not found`);
  return result.current;
}

// Each row: a citation, its definition, and other code. Both hold a 1, which the tests edit.
const ROWS = [
  [
    "a.ts#pay",
    'export async function pay<T>(\n  a: { b: T },\n): Promise<{ c: T }> {\n  log("}", /[}"]/, `${`}`}`); // }\n  return 1;\n}',
    'import {\n  type pay,\n} from "x";\n// function pay() {}\npay(1)\nif (a) {\n  b("function pay() {");\n}',
  ],
  ["a.js#pay", "const pay = (a) =>\n  a\n    .plus(1)", "const other = 1\nconst { pay: x } = require('y')"],
  [
    "a.tsx#View",
    "function View() {\n  return <p>Don't {a ? <b>it's</b> : 0}</p>;\n  go(1);\n}",
    "const x = <View n={1} />;",
  ],
  ["a.ts#Kind", "type Kind =\n  | 0\n  | 1;", "let a: Kind = 1;"],
  [
    "a.ts#Cart.total",
    "class Cart {\n  @memo({\n    size: 1,\n  })\n  get total(): number {\n    return 0;\n  }\n}",
    "class Bill {\n  total() {\n    return 1;\n  }\n}",
  ],
  [
    "A.java#Cart.total",
    "class Cart {\n  public static <T> List<T> total(int a)\n      throws Oops {\n    char c = '}';\n    return 1;\n  }\n}",
    "class B {\n  int f() {\n    return total(1);\n  }\n}",
  ],
  [
    "a.cs#Total",
    'class Cart\n{\n  public int Total(int a)\n  {\n    var s = @"\\";\n    return 1;\n  }\n}',
    "class B\n{\n  int F() => Total(1);\n}",
  ],
  ["a.c#pay", "static struct bill *\npay(int a)\n{\n  return 1;\n}", "int pay2(void);\nint main() {\n  pay(1);\n}"],
  ["a.c#bill_t", "typedef struct {\n  int a[1];\n} bill_t;", "bill_t all[1];"],
  ["a.cpp#Cart::total", "int Cart::total() const {\n  return 1;\n}", "int Bill::total() {\n  return 1;\n}"],
  ["a.h#Cart.total", "class Cart {\npublic:\n  int total() {\n    return 1;\n  }\n};", "int total = 1;"],
  ["a.ts#Cart.size", "class Cart {\n  readonly size: Size = 1;\n}", "use(size, 1);"],
  ["A.java#LIMIT", "class A {\n  static int LIMIT = 1;\n}", "class B {\n  int b = A.LIMIT + 1;\n}"],
  ["a.kt#pay", "suspend fun pay(a: Int): Int {\n  return 1\n}", "fun b() {\n  pay(1) {\n  }\n}"],
  [
    "a.go#Cart.Total",
    "func (c *Cart[T]) Total() (int, error) {\n  s := `\n}`\n  return 1, nil\n}",
    "func (b Bill) Total() int {\n  return 1\n}",
  ],
  ["a.go#Limit", "const (\n  Limit = 1\n)", "var other = Limit + 1"],
  [
    "a.rs#Cart::total",
    "impl<'a> Sum for Cart<'a> {\n  pub(crate) fn total<T>(&'a self) -> u8\n  where\n    T: Copy,\n  {\n    r#\"}\"#;\n    1\n  }\n}",
    "use a::{total};\nfn total() -> u8 {\n  1\n}",
  ],
  ["a.php#pay", "function pay($a) {\n  # }\n  return 1;\n}", "pay(1);"],
  ["a.sh#pay", 'pay() {\n  echo "}" ${#a} # }\n  exit 1\n}', "pay 1"],
  [
    "a.py#Cart.total",
    'class Cart:\n  @cached\n  def total(\n    self,\n  ):\n    """Text\ndef total():\n"""\n# note\n    return 1',
    "from a import total\ndef total():\n  return 1",
  ],
  [
    "a.rb#Cart#paid?",
    "class Cart\n  def paid?\n    if a\n      b\n    end\n  rescue Oops\n    1\n  end\nend",
    "# def paid?\nputs cart.paid?(1)",
  ],
  [
    "a.sql#bills",
    "CREATE TABLE IF NOT EXISTS public.\"Bills\" (\n  a text DEFAULT ';',\n  b int DEFAULT 1\n);",
    "-- create table bills\nSELECT 1 FROM bills;",
  ],
  ["a.sql#audit", "create trigger audit after insert on a\nbegin\n  select 0;\n  select 1;\nend;", "select 1;"],
  ["a.yml#jobs.test", "jobs:\n  test:\n    steps:\n      - run: 1", "notes: |\n  jobs:\n    test: 1"],
  [
    "a.md#release-steps",
    "## Release steps\n\n```sh\n# comment\n```\n\n### Detail\n\nStep 1",
    "## Other\n\nSee release steps, 1",
  ],
  ["a.txt:1-3", "alpha\n\n  beta 1", "gamma 1\ndelta\nepsilon"],
];

describe.each(ROWS)("%s", (typed, definition, other) => {
  const original = `${definition}\n\n${other}\n`;
  const edit = (code) => code.replace("1", "2");
  const stateOf = (content) => check(content, cite(original, typed)).state;

  test("a move, a neighbour's edit, indentation, line ends and encoding are no change", () => {
    const variants = [
      `${other}\n\n\n${definition}`,
      `${definition}\n${edit(other)}\n`,
      original.replace(/^ +/gm, (margin) => margin.repeat(2)),
      `\uFEFF${original.replaceAll("\n", "\r\n")}`,
      Buffer.from(`\uFEFF${original}`, "utf16le"),
    ];
    expect(variants.map(stateOf)).toEqual(variants.map(() => "fresh"));
  });

  test("an edit is a change, and a use is no definition", () => {
    expect(stateOf(`${edit(definition)}\n\n${other}\n`)).toBe("changed");
    expect(stateOf(other)).toBe(typed.includes("#") ? "gone" : "changed");
  });
});

test("a method's neighbour in the class is no part of it", () => {
  const code = (first, second) => `class A {\n  @Input() n = ${first}\n  a() {\n    return 0\n  }\n  b = ${second}\n}`;
  expect(check(code(3, 4), cite(code(1, 2), "a.ts#A.a")).state).toBe("fresh");
});

test("taking a Python statement out of its block is a change", () => {
  const code = (margin) => `def f():\n  if a:\n    b()\n${margin}c()\n`;
  expect(check(code("  "), cite(code("    "), "a.py#f")).state).toBe("changed");
});

test("a range reports where it now stands, even after an edit", () => {
  const citation = cite("a\nb\nc\n", "a.txt:2-3");
  expect(check("x\ny\na\nb\nc\n", citation)).toMatchObject({ state: "fresh", current: { lines: "4-5" } });
  expect(check("x\ny\na\nb\nC\n", citation)).toMatchObject({ state: "changed", current: { lines: "4-5" } });
  expect(check("x\n", citation)).toEqual({ state: "gone", missing: "lines" });
});

test("binary and legacy-encoded files are compared too", () => {
  for (const bytes of [
    [0, 0, 1],
    [0x63, 0x61, 0x66, 0xe9],
  ]) {
    const citation = cite(bytes, "a.dat");
    expect([check(bytes, citation).state, check([...bytes, 0x41], citation).state]).toEqual(["fresh", "changed"]);
  }
});
