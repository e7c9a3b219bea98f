// Wine 8 has no TCP_KEEPALIVE option, and would fail every connection that asks for it.
process.binding('tcp_wrap').TCP.prototype.setKeepAlive = () => 0;
