import asyncio
import ssl
from contextlib import AsyncExitStack
from datetime import timedelta

import pytest
from cryptography import x509

from hub_rig import HubRig
from unseen import Client, Refusal
from unseen.config.reading import ConfigFile
from unseen.hub import certificates
from unseen.hub.certificates import authority, current_certificate
from unseen.hub.listeners import Listeners


def config_in(folder, **listen):
    folder.mkdir(exist_ok=True)
    return ConfigFile(HubRig(folder, listen=listen).config).config


def test_the_certificate_is_kept_until_a_name_is_new_or_it_nears_its_end(tmp_path, monkeypatch):
    first, trusted = current_certificate(config := config_in(tmp_path)), authority(config)
    assert current_certificate(config) == first
    renamed = current_certificate(config := config_in(tmp_path, names=["Hub.Example", "10.0.0.9"]))
    names = renamed.leaf.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert {"hub.example", "10.0.0.9", "localhost"} <= {str(name.value) for name in names}
    monkeypatch.setattr(certificates, "_RENEW_BEFORE", timedelta(days=825))
    renewed = current_certificate(config)
    assert renewed != renamed
    assert authority(config) == trusted
    renewed.leaf.verify_directly_issued_by(x509.load_pem_x509_certificate(trusted))


def test_the_owners_certificate_is_served(tmp_path, unseen, refusal_of):
    theirs = config_in(tmp_path / "owner")
    made, trusted = current_certificate(theirs), authority(theirs)
    (tmp_path / "chain.pem").write_bytes(made.chain + trusted)
    listen = {"certificate": "chain.pem", "key": str(made.key_file)}
    with HubRig(tmp_path, listen=listen) as hub:
        assert "pin=" not in hub.link()
        assert hub.client(authority=trusted.decode()).status().cameras
        assert unseen("answer", "--no-wait", "--config", hub.config).returncode == 0
        assert not (hub.data / "ca.key").exists()
    wrong = HubRig(tmp_path, listen=listen | {"key": str(theirs.data_dir / "ca.key")})
    refused = refusal_of("serve", "--config", wrong.config)
    assert "listen.certificate: " in refused
    assert "are not a certificate and its key" in refused


def test_both_ports_take_up_a_new_certificate_without_a_restart(tmp_path):
    rig = HubRig(tmp_path)

    def served(port):
        return x509.load_pem_x509_certificate(
            ssl.get_server_certificate(("127.0.0.1", port)).encode()
        )

    async def renew():
        async with AsyncExitStack() as stack:
            database = stack.enter_context(rig.database())
            listeners = Listeners(file := ConfigFile(rig.config), None, database)
            await listeners.start()
            stack.push_async_callback(listeners.stop)
            ports = rig.web_port, rig.grpc_port
            before = {await asyncio.to_thread(served, port) for port in ports}
            (rig.data / "server.pem").unlink()
            await listeners.renew_certificate()
            after = {await asyncio.to_thread(served, port) for port in ports}
            assert before != after == {current_certificate(file.config).leaf}

    asyncio.run(renew())


def test_a_client_refuses_a_hub_with_another_authority(hub, tmp_path):
    stranger = authority(config_in(tmp_path)).decode()
    pairing = hub.own.pairing.model_copy(update={"authority": stranger})
    with Client(pairing, patience=0) as client, pytest.raises(Refusal, match="cannot reach"):
        client.status()
