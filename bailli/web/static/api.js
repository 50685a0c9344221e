// Talking to the server, and what this browser remembers.

export class Refused extends Error {
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

export async function request(path, { token, body, signal } = {}) {
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    signal,
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refused(response.status, answer.reason ?? response.statusText);
  return answer;
}

export function invitations() {
  return JSON.parse(localStorage.getItem("tables") ?? "[]");
}

export function remember(invitation) {
  const others = invitations().filter((known) => known.table !== invitation.table);
  localStorage.setItem("tables", JSON.stringify([{ ...invitation, at: Date.now() }, ...others].slice(0, 30)));
}

export function link(table, token) {
  return `${location.origin}${location.pathname}#${table}/${token}`;
}
