# The parameters of a bearingdx workspace. Edit them here, or with `bearingdx run --set KEY=VALUE`.
# Only the stages that a change touches will rerun; `bearingdx status` shows which.
format_version: 1

seed: 0  # the simulator, the split, the searches, the networks and the noise all derive from it

dataset:
  name: demo  # simulated bearings
  states: [healthy, outer]
  bearings: 5  # per class, each with its own severity and resonances
  rpm: [1500, 1800]  # every bearing is recorded once at each speed
  seconds: 0.5

segment:
  split: auto  # time, recording, condition, bearing, or auto: the strictest that the data allows
  window: 1024  # samples
  windows_per_recording: 8  # at most, spread evenly
  max_overlap: 0.8  # between neighbouring windows; windows of different parts never overlap
  fs: auto  # the common sampling rate in Hz; auto: the lowest among the recordings
  cutoff_hz: auto  # the common low-pass; auto: a third of the rate if rates are mixed; null: none
  test_block: 5  # which fifth of each recording a time split tests on
  test_groups: []  # the bearings, conditions or recordings to test on; []: drawn from the seed

methods: [modal]                                            # which of the methods below to run

method:
  modal:
    vmd:
      offset: 0.0
      tol: 1.0e-04
      max_iter: 30
    optimise:  # one setting serves every class, so there is nothing to search
      optimiser: random
      population: 2
      iterations: 1
      n_modes: [8, 8]
      alpha: [2000, 2000]
    decompose:
      statistics:
        name: modal  # four families: modes, spectrum, envelope and orders
      augment:  # copies of each training window
        varied: 3  # at another speed, through another mounting
        speed: 0.05  # up to this much faster or slower
        ripple_db: 3.0
        noisy: 4
        snr_db: [-11, 10]
    features:
      exclude: []  # families to leave out, such as [orders]
    classifier:
      name: experts
      c: [0.01, 0.1, 1]  # the inverse penalty is chosen from these on validation data

  gjo-cnn-svm:
    vmd:
      offset: 0.3  # replaces each window's mean, in standard deviations; null keeps the sensor's
      tau: 0.0  # step of the dual ascent; 0 leaves noise out of the modes
      tol: 1.0e-07  # stop when the modes' relative squared changes sum to less
      max_iter: 500
      init: uniform  # starting centres: uniform or zero
    optimise:  # searches a setting (K, alpha) per class; together they are the bank
      optimiser: gjo
      population: 20
      iterations: 20
      n_modes: [3, 10]  # the range of K
      alpha: [100, 2500]
      fitness: envelope-entropy
      windows: 4  # training windows per class that the fitness is averaged over
    decompose:  # every window under every setting of the bank
      selection:
        name: kurtosis-correlation  # sum the impulsive modes that resemble the window
        least_kurtosis: 3.0
      statistics:
        name: time-domain  # mean, variance, peak, kurtosis, RMS and four shape factors
    features:
      log_scale: true  # use the logarithm of each statistic's magnitude
      exclude: []  # statistics to leave out, such as [mean, peak]
    classifier:
      name: cnn-svm
      learning_rate: 0.01
      epochs: 150  # at most
      patience: 50  # stop after this many epochs without a better validation loss
      batch_size: 64
      svm_c: [1, 10, 100]  # the SVM's penalty is chosen from these on validation data

  csadbo-cnn-bilstm:
    vmd:
      offset: 0.0
    optimise:
      optimiser: csadbo
      population: 10
      iterations: 20
      n_modes: [2, 10]
      alpha: [50, 2500]
      fitness: envelope-entropy
    decompose:
      selection:
        name: least-entropy  # the one mode of least envelope entropy
      statistics:
        name: moments-entropies  # RMS, variance, peak, energy, skewness, kurtosis, two entropies
    features: {}
    classifier:
      name: cnn-bilstm
      epochs: 60
    tune:  # searches the network on validation data; null trains it as the paper's Table 3 has it
      optimiser: csadbo
      population: 5  # the paper's 10 by 10 takes over a minute on two cores
      iterations: 2
      epochs: 12  # for each candidate; the best is then trained in full
      filters: [5, 50]  # of each convolution
      units: [10, 200]  # of each BiLSTM layer
      learning_rate: [0.001, 0.2]
      prune: true  # stop candidates that fall behind earlier ones

  chba-elm:
    vmd:
      offset: 0.0
      tol: 1.0e-09
      init: zero
    optimise:
      optimiser: chba
      population: 10
      iterations: 20
      n_modes: [4, 12]
      alpha: [100, 2500]
      fitness: gise  # the greatest Gini index of any mode's squared envelope
    decompose:
      selection:
        name: greatest-gise
        count: 4
      statistics:
        name: group-energies  # a row per group; a window's prediction is their mean score
        group_size: 100  # samples
        grouping: systematic  # every k-th sample; sequential: consecutive samples
    features: {}
    classifier:
      name: elm
      sizes: [40, 20, 80, 160]  # the number of hidden units is chosen from these on validation data
      optimiser: chba  # searches the hidden weights; null leaves them random
      population: 10
      iterations: 20

evaluate:
  snr_db: [0]             # white noise added to the test windows

cluster:  # cannot change a result
  workers: 1     # threads or processes of the local Dask cluster; null: one per core
  scheduler: null  # the address of a running Dask scheduler to use instead
  wait_seconds: 15  # for a worker to join that scheduler, whenever it has none

runs:  # cannot change a result
  keep: 20  # reports in reports/history
  retries: 2  # under `serve`, of a stage that meets a passing fault
  retry_seconds: 30
  missing_source: auto  # stop; warn and use data/ingest; auto: warn only in a copy that never had it
