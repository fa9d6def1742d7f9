/** Opens a stream of live positions. `events` fills as they come, and `ended` resolves when it closes. */
export async function openLive(url, key, query = '') {
  const closing = new AbortController();
  const response = await fetch(`${url}/v1/locations/live${query}`, {
    headers: { authorization: `Bearer ${key}` },
    signal: closing.signal,
  });
  const events = [];
  async function read() {
    let rest = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const blocks = (rest + text).split('\n\n');
      rest = blocks.pop();
      for (const block of blocks) {
        const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
        if (name) events.push({ name, items: JSON.parse(data) });
      }
    }
  }
  return {
    response,
    events,
    /** Each truck's latitudes so far. */
    seen: (truck) =>
      events.flatMap(({ items }) => items.filter(({ id }) => id === truck).map(({ last }) => last.lat)),
    ended: read().catch(() => {}),
    close: () => closing.abort(),
  };
}
