// Reads what payload.py packed into the document.
// The scripts are joined into one module, so each sees the names of those before it.

function unzip(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip")));
}

/** Sorted lists of page numbers, each a view of one shared array. */
async function readLists(id) {
  const planes = new Uint8Array(await unzip(id).arrayBuffer());
  const size = planes.length / 4;
  const numbers = new Uint32Array(size);
  for (let at = 0; at < size; at++) {
    numbers[at] = planes[at] | (planes[size + at] << 8) | (planes[2 * size + at] << 16) | (planes[3 * size + at] << 24);
  }
  const lists = [];
  let start = 1 + numbers[0];
  for (const length of numbers.subarray(1, start)) {
    for (let at = start + 1; at < start + length; at++) numbers[at] += numbers[at - 1];
    lists.push(numbers.subarray(start, (start += length)));
  }
  return lists;
}

const [data, linksOut, pageSets] = await Promise.all([
  unzip("data").json(),
  readLists("links"),
  readLists("page-sets"),
]);
