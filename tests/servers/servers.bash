# Private servers for the tests and the benchmark. Each lives in $SERVERS, listens on a socket there
# or on loopback, and is stopped by its process id.

make_server_directory() {
    SERVERS=$(mktemp -d /tmp/csvtape-servers.XXXXXX) # short, since sockets live here
    chmod 755 "$SERVERS"
    export SERVERS
}

# serve NAME COMMAND...
serve() {
    setsid "${@:2}" >>"$SERVERS/$1.log" 2>&1 </dev/null 3>&- &
    echo $! >"$SERVERS/$1.process"
    disown $! # or bash reports each one that is killed
}

has_ended() {
    ! ps -o stat= -p "$1" | grep -qv Z
}

# stop_server NAME SIGNAL: the server and its children.
stop_server() {
    local pid pids
    pid=$(<"$SERVERS/$1.process")
    mapfile -t pids < <(echo "$pid" && pgrep -P "$pid")
    kill -s "$2" "${pids[@]}" 2>/dev/null || true
    for pid in "${pids[@]}"; do eventually has_ended "$pid"; done
    rm "$SERVERS/$1.process"
}

stop_servers() {
    local file
    for file in "$SERVERS"/*.process; do
        [ ! -e "$file" ] || stop_server "$(basename "$file" .process)" "${1:-TERM}"
    done
    rm -rf "$SERVERS"
}

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

start_postgresql() {
    local data=$SERVERS/postgresql bin as=(env -C /)
    bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | tail -n 1)
    ((EUID)) || as+=(setpriv --reuid=postgres --regid=postgres --clear-groups)
    if [ ! -d "$data" ]; then
        mkdir "$data"
        ((EUID)) || chown postgres "$data"
        "${as[@]}" "$bin/initdb" --no-sync -A trust -U tester -E UTF8 --no-locale "$data" >/dev/null
    fi
    rm -f "$data/postmaster.pid" "$data"/.s.PGSQL.*
    serve postgresql "${as[@]}" "$bin/postgres" -D "$data" -k "$data" -c listen_addresses= "$@"
    export POSTGRESQL="postgresql://tester@/postgres?host=$data"
    eventually psql -Xqc '' "$POSTGRESQL" 2>/dev/null
}

# Clients get a home of their own, whose option file keeps them from the system's socket.
start_mariadb() {
    export HOME=$SERVERS MYSQL_UNIX_PORT=$SERVERS/mariadb.socket
    printf '%s\n' '[client]' "socket = $MYSQL_UNIX_PORT" >"$HOME/.my.cnf"
    local options=(--no-defaults --datadir="$SERVERS/mariadb" --user="$(id -un)")
    [ -d "$SERVERS/mariadb" ] || mariadb-install-db "${options[@]}" --auth-root-authentication-method=normal >/dev/null
    serve mariadb /usr/sbin/mariadbd "${options[@]}" --skip-networking --socket="$SERVERS/mariadb.socket" "$@"
    export MARIADB="mysql://root@/test?socket=$SERVERS/mariadb.socket"
    eventually mariadb_client -e '' 2>/dev/null
}

# Restarts it on the loopback port $MARIADB_PORT as well as on its socket.
restart_mariadb_on_loopback() {
    stop_server mariadb TERM
    MARIADB_PORT=$(free_port)
    start_mariadb --skip-networking=0 --bind-address=127.0.0.1 --port="$MARIADB_PORT" "$@"
}

mariadb_client() {
    mariadb --no-defaults --default-character-set=utf8mb4 -u root -S "$SERVERS/mariadb.socket" "$@" test
}

# Each worker may be stopped once.
resume_to_the_end() {
    kill -CONT "${job:?}" 2>/dev/null
    job_is_gone
}

# Takes the server's name.
survives_a_killed_server() {
    start_long_load crashed
    stop_server "$1" KILL
    eventually resume_to_the_end
    job_ends 2
    "start_$1"
    holds_a_part crashed
    csvload --table crashed "$TARGET" in.csv
    holds_each_once crashed 60000
}

# Two nodes, a and b.
start_slurm() {
    local host node
    host=$(hostname -s)
    head -c 64 /dev/urandom >"$SERVERS/munge.key"
    chmod 600 "$SERVERS/munge.key"
    serve munge /usr/sbin/munged -F -f --key-file "$SERVERS/munge.key" --socket "$SERVERS/munge.socket" \
        --pid-file "$SERVERS/munge.pid" --seed-file "$SERVERS/munge.seed"
    export SLURM_CONF=$SERVERS/slurm.conf
    cat >"$SLURM_CONF" <<EOF
ClusterName=csvtape
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$SERVERS/munge.socket
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
StateSaveLocation=$SERVERS/slurm
SlurmdSpoolDir=$SERVERS/spool-%n
SlurmctldPidFile=$SERVERS/slurmctld.pid
SlurmdPidFile=$SERVERS/slurmd-%n.pid
NodeName=a NodeHostname=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=1000 Port=$(free_port)
NodeName=b NodeHostname=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=1000 Port=$(free_port)
PartitionName=all Nodes=a,b Default=YES
EOF
    eventually test -S "$SERVERS/munge.socket"
    serve slurmctld /usr/sbin/slurmctld -D
    for node in a b; do serve "slurmd-$node" /usr/sbin/slurmd -D -N "$node"; done
    eventually slurm_is_idle
}

slurm_is_idle() {
    [ "$(sinfo -h -t idle -o %D 2>/dev/null)" = 2 ]
}

# The hosts one and two, for $PARALLEL_SSH, and the host down, whose server has been stopped.
start_sshd() {
    local key
    for key in host user; do ssh-keygen -q -t ed25519 -N '' -f "$SERVERS/$key-key"; done
    ((EUID)) || mkdir -p /run/sshd
    echo "csvtape $(<"$SERVERS/host-key.pub")" >"$SERVERS/known-hosts"
    export PARALLEL_SSH="ssh -F $SERVERS/ssh-config"
    serve_hosts one two
    serve_hosts down
    stop_server sshd-down TERM
}

# serve_hosts NAME...: one sshd, under these names.
serve_hosts() {
    local port
    port=$(free_port)
    serve "sshd-$1" /usr/sbin/sshd -D -e -f /dev/null -h "$SERVERS/host-key" -o "ListenAddress=127.0.0.1:$port" \
        -o "AuthorizedKeysFile=$SERVERS/user-key.pub" -o StrictModes=no -o PidFile=none \
        -o PasswordAuthentication=no -o "SetEnv=HOME=$SERVERS"
    printf '%s\n' "Host $*" 'HostName 127.0.0.1' "Port $port" "IdentityFile $SERVERS/user-key" 'BatchMode yes' \
        'HostKeyAlias csvtape' "UserKnownHostsFile $SERVERS/known-hosts" 'KexAlgorithms curve25519-sha256' >>"$SERVERS/ssh-config"
    eventually ssh -n -F "$SERVERS/ssh-config" "$1" true 2>/dev/null
}
