// Fetches what is slow to work out. Until it comes, or if it cannot, a link stands in its place.

for (const place of document.querySelectorAll("[data-from]")) {
  const response = await fetch(place.dataset.from).catch(() => null);
  if (response?.ok) place.outerHTML = await response.text();
}
