// Usage: node spider_rs.cjs PACKAGE_FOLDER URL
// Crawls one host with spider-rs, and holds each page's links in memory.

const { setTimeout: sleep } = require("node:timers/promises");

async function main(packageFolder, url) {
  const { Website } = require(packageFolder);
  const graph = new Map();
  // Raw content spares it the conversion of each page to a JavaScript string.
  const website = new Website(url, true).withReturnPageLinks(true).build();
  await website.crawl((_error, page) => graph.set(page.url, page.links));

  // The last pages reach the callback after the crawl has ended.
  for (let tries = 0, before = -1; tries < 500 && graph.size > before; tries++) {
    before = graph.size;
    await sleep(10);
  }
  const linked = [...graph.values()].filter(Boolean).length;
  console.error(`${graph.size} pages, ${linked} with their links`);
  // The callback would keep Node alive for ever.
  process.exit(0);
}

main(...process.argv.slice(2));
