// Every view has an address after the "#", which also holds its filters and its page.

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function currentPlace() {
  const hash = location.hash.slice(1);
  // All the rest is the URL, so that one typed with its "&" unescaped works too.
  if (hash.startsWith("url=")) return { url: decoded(hash.slice("url=".length)) };
  return Object.fromEntries(new URLSearchParams(hash));
}

function addressOf(place) {
  const pairs = Object.entries(place).filter(([, value]) => value !== "" && value !== undefined);
  return `#${pairs.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&")}`;
}

// Changes the address without making a step for Back.
function notePlace(changes) {
  history.replaceState(history.state, "", addressOf({ ...currentPlace(), ...changes }));
}

const linkTo = (place, ...children) => make("a", { href: addressOf(place) }, children);
const countLink = (place, count, noun) => make("a", { href: addressOf(place), "data-count": count }, counted(count, noun));
