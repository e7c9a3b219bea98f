// What stands in front of a tracker, for the `front` of a scripted server.

export const ACCESS_HEADERS = [
  { name: 'CF-Access-Client-Id', value: '88bf3b6d86161464f6509f7219099e57.access' },
  { name: 'CF-Access-Client-Secret', value: 'bdd31cbc4dec990953e39163fbbb194c' },
];

export function cloudflareAccess(request, response) {
  if (ACCESS_HEADERS.every(({ name, value }) => request.headers[name.toLowerCase()] === value)) return;
  const location = 'https://team.cloudflareaccess.com/cdn-cgi/access/login/tracker?kid=session';
  response.writeHead(302, { location }).end();
}

export const basicAuth = (_request, response) =>
  response.writeHead(401, { 'www-authenticate': 'Basic realm="Restricted"' }).end('<html>');

/** The endpoint is at `url` alone. Any other is a page of the site. */
export const servedAt =
  (url: string, page = (response) => response.writeHead(404).end('<html>')) =>
  (request, response) =>
    request.url === url || page(response);
