interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** Every item of a paged list. */
export async function allPages<Item>(
  query: (input: { cursor?: string; limit: number }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await query({ cursor, limit: 500 });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items;
}
