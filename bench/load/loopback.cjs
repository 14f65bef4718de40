// Preloaded into another proxy, so that it listens on the loopback address alone.
const { Server } = require('node:net');

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  return listen.call(this, Number(port), '127.0.0.1', rest.find(argument => typeof argument === 'function'));
};
