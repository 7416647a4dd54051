// A block, since the sheet's script runs in this window next and has names of its own.
{
  const byId = (id) => document.getElementById(id);
  const vault = JSON.parse(byId("vault").textContent);
  const form = document.querySelector("form");
  const button = form.querySelector("button");
  const bytes = (base64) => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  const encoded = (text) => btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""));

  function spelt(kind) {
    const text = form.querySelector(`[name=${kind}]`).value.normalize("NFKD").toLowerCase();
    if (kind !== "name") return text.replace(/\s/g, "").replace(/^0+(?=.)/, "");
    return (text.replace(/\p{M}/gu, "").match(/[\p{L}\p{N}]+/gu) ?? []).sort().join(" ");
  }

  async function keyFor(pair) {
    const secret = new TextEncoder().encode(pair.map((kind) => `${kind}:${spelt(kind)}`).join("\n"));
    const material = await crypto.subtle.importKey("raw", secret, "PBKDF2", false, ["deriveKey"]);
    const slow = { name: "PBKDF2", hash: "SHA-256", salt: bytes(vault.salt), iterations: vault.iterations };
    return crypto.subtle.deriveKey(slow, material, { name: "AES-GCM", length: 256 }, false, ["decrypt"]);
  }

  async function unsealed(key, base64) {
    const sealed = bytes(base64);
    const packed = await crypto.subtle.decrypt({ name: "AES-GCM", iv: sealed.subarray(0, 12) }, key, sealed.subarray(12));
    const text = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
    return text
      .replace(/<encoded>(.*?)<\/encoded>/gs, (_, drawing) => encoded(drawing))
      .replace(/<shared (\d+)>/g, (_, number) => vault.common[number]);
  }

  async function ownSheet() {
    for (const pair of vault.pairs.filter((pair) => pair.every(spelt))) {
      const key = await keyFor(pair);
      for (const sealed of vault.sheets) {
        const sheet = await unsealed(key, sealed).catch(() => null);
        if (sheet) return sheet;
      }
    }
    return null;
  }

  function showBusy(busy) {
    button.disabled = busy;
    byId("busy").textContent = busy ? "Opening…" : "";
    byId("no-match").hidden = busy;
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    showBusy(true);
    const sheet = await ownSheet();
    if (!sheet) return showBusy(false);
    document.open();
    document.write(sheet);
    document.close();
  });

  // A page served over plain http has no crypto.subtle.
  if (crypto.subtle && window.DecompressionStream) {
    byId("no-script").hidden = true;
    button.disabled = false;
  }
}
