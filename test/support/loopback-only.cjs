// Preloaded into other people's test servers, which would otherwise listen on every interface.
const { Server } = require('node:net');
const dns = require('node:dns');

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  if (typeof port === 'object') throw new Error('Only listen(port) can be kept on loopback.');
  // With a host, `listen` waits for a lookup, and these servers read their address straight after it.
  const { lookup } = dns;
  dns.lookup = (address, options, done = options) =>
    done(null, options.all ? [{ address, family: 4 }] : address, 4);
  try {
    return listen.call(this, Number(port), '127.0.0.1', ...rest.filter((each) => typeof each === 'function'));
  } finally {
    dns.lookup = lookup;
  }
};

// Under Electron, command-line parsers otherwise take the script's path for the first argument.
process.defaultApp = true;
