"""Where the server listens, and the address by which a phone on the same network finds it."""

import errno
import os
import socket
from ipaddress import IPv4Address

import ifaddr

from riverwalk.errors import InputError

_OWN = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # how this machine reaches a server that listens on every address
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "hyper-v", "virtualbox")


def claim_port(host: str, port: int) -> tuple[str, int]:
    """The numeric address and the port to listen on (any free one for 0), once it is known that they can be had.

    Granian's sockets share their port, so without this a second server would silently split the first one's traffic.
    """
    try:
        family, kind, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError):
        raise InputError(f"Can't listen on {host!r}: that is no address of this machine.") from None
    try:
        with socket.socket(family, kind) as probe:
            if os.name != "nt":  # there it would allow taking a port that is in use
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(address)
            return probe.getsockname()[:2]  # type: ignore[no-any-return]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from None
        raise InputError(f"Can't listen on {host}, port {port}: {error.strerror}.") from None


def is_listening(host: str, port: int) -> bool:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        return probe.connect_ex((_OWN.get(host, host), port)) == 0


def lan_address() -> str | None:
    """This machine's likeliest address on the local network, read from its adapters: nothing is sent."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    ranked = [
        (virtual, not address.is_private, address.packed[0] != 192, str(address))
        for virtual, address in found
        if not (address.is_loopback or address.is_link_local)
    ]
    return min(ranked)[-1] if ranked else None


def url(host: str, port: int) -> str:
    host = _OWN.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
