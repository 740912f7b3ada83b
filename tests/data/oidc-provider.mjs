// A real OpenID Connect provider on loopback, whose accounts are whatever is typed as
// `SUBJECT ADDRESS [unverified]`. A POST to /start?callback=URL starts it anew with a new key.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const accounts = new Map();
let provider;

function start(callback) {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  provider = new Provider(issuer, {
    clients: [{ client_id: "flicker", client_secret: "a secret: +/%", redirect_uris: [callback] }],
    jwks: { keys: [{ ...privateKey.export({ format: "jwk" }), kid: randomUUID() }] },
    pkce: { required: () => true },
    claims: { openid: ["sub"], email: ["email", "email_verified"] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, accountId) => ({ accountId, claims: () => accounts.get(accountId) }),
  });
}

async function interact(request, response) {
  if (request.method === "GET") {
    response.setHeader("content-type", "text/html");
    return response.end('<main><form method="post"><input name="account"></form></main>');
  }
  const typed = new URLSearchParams(await text(request)).get("account");
  const [accountId, email, unverified] = typed.split(" ");
  accounts.set(accountId, { sub: accountId, email, email_verified: !unverified });
  const grant = new provider.Grant({ accountId, clientId: "flicker" });
  grant.addOIDCScope("openid email");
  const consent = { grantId: await grant.save() };
  await provider.interactionFinished(request, response, { login: { accountId }, consent });
}

const server = createServer((request, response) => {
  const url = new URL(request.url, issuer);
  if (url.pathname === "/start") {
    start(url.searchParams.get("callback"));
    response.end();
  } else if (url.pathname.startsWith("/interaction/")) {
    interact(request, response);
  } else {
    provider.callback()(request, response);
  }
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
// Another host name than Flicker's makes it another site, as a real provider is.
const issuer = `http://localhost:${server.address().port}`;
console.log(issuer);
console.info = () => {};
