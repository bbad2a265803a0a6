// Says things to a screen reader. Its region must be in the page before it has anything to say.

const region = document.createElement("p");
region.id = "announcer";
region.className = "unseen";
region.role = "status";
document.body.append(region);

export function announce(text) {
  region.replaceChildren(text.replace(/\s+/g, " ").trim());
}
