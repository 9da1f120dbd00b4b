// The page's one script. Its text is put into the page, so it may use nothing from outside the function.

/** The little of the DOM that it uses. */
interface PageElement {
  hidden: boolean;
  value: string;
  hash: string;
  textContent: string;
  children: Iterable<PageElement>;
  dataset: Record<string, string>;
  querySelector(selector: string): PageElement;
  querySelectorAll(selector: string): Iterable<PageElement>;
  addEventListener(
    type: string,
    listener: (event: { target: { closest(selector: string): PageElement | null } }) => void,
  ): void;
}

export function enableSearch(page: PageElement): void {
  type Span = { first: bigint; last: bigint; isEverything: boolean };

  /** IPv6 addresses lie above all IPv4 addresses. */
  const numberOf = (text: string): bigint | undefined => {
    if (/^\d{1,3}(\.\d{1,3}){3}$/.test(text))
      return text.split(".").reduce((sum, part) => sum * 256n + BigInt(part), 0n);
    if (!/^[\da-f:]+$/.test(text) || !URL.canParse(`http://[${text}]`)) return undefined;
    const [head = [], tail = []] = text.split("::").map((half) => half.split(":").filter(Boolean));
    const parts = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
    return parts.reduce((sum, part) => (sum << 16n) + BigInt(`0x${part}`), 1n);
  };

  const spanOf = (word: string): Span | undefined => {
    const [, from = "", to = from, length] = /^([\da-f.:]+)(?:-([\da-f.:]+)|\/(\d{1,3}))?$/.exec(word) ?? [];
    const [first, last] = [numberOf(from), numberOf(to)];
    if (first === undefined || last === undefined) return undefined;
    const size =
      length === undefined ? 1n : 1n << BigInt(Math.max(0, (from.includes(":") ? 128 : 32) - Number(length)));
    return { first: first - (first % size), last: last - (last % size) + size - 1n, isEverything: length === "0" };
  };

  const remembered = <Key, Value>(compute: (key: Key) => Value): ((key: Key) => Value) => {
    const known = new Map<Key, Value>();
    return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as Value);
  };
  const textOf = remembered((row: PageElement) =>
    [...row.children]
      .map((cell) => cell.textContent)
      .join(" ")
      .toLowerCase(),
  );
  const spansOf = remembered((row: PageElement) =>
    textOf(row)
      .split(/[\s,;()]+/)
      .flatMap((word) => (/[.:]/.test(word) && spanOf(word)) || []),
  );
  const groupAt = remembered((hash: string) => page.querySelector(hash));
  const withGroups = remembered((row: PageElement) => [
    row,
    ...[...row.querySelectorAll("a.more")].map(({ hash }) => groupAt(hash)),
  ]);

  const testFor = (word: string): ((row: PageElement) => boolean) => {
    const wanted = spanOf(word);
    if (!wanted) return (row) => textOf(row).includes(word);
    const holds = ({ first, last, isEverything }: Span): boolean =>
      isEverything === wanted.isEverything && first <= wanted.last && wanted.first <= last;
    return (row) => spansOf(row).some(holds);
  };

  for (const section of page.querySelectorAll(".searchable")) {
    const [input, output] = [section.querySelector("input"), section.querySelector("output")];
    const filter = (): void => {
      const tests = input.value
        .toLowerCase()
        .split(/\s+/)
        .filter(Boolean)
        .map((word) => remembered(testFor(word)));
      let shown = 0;
      for (const part of section.querySelectorAll(".part")) {
        const before = shown;
        for (const row of part.querySelectorAll("tbody tr")) {
          row.hidden = !tests.every((test) => withGroups(row).some(test));
          if (!row.hidden) shown++;
        }
        part.hidden = shown === before;
      }
      output.textContent = tests.length > 0 ? `${shown} of ${output.dataset.all} match` : "";
    };
    section.querySelector(".search").hidden = false;
    input.addEventListener("input", filter);
    // A link must not lead to a rule that the search has hidden.
    page.addEventListener("click", ({ target }) => {
      const link = target.closest('a[href^="#"]');
      if (!link || !input.value || !page.querySelector(link.hash).hidden) return;
      input.value = "";
      filter();
    });
  }
}
